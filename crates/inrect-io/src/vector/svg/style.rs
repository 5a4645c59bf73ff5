//! The properties of an element: from its attributes, the document's style sheets and its own `style`.

use roxmltree::{Document, Node};
use simplecss::{AttributeOperator, Declaration, DeclarationTokenizer, Element, PseudoClass, StyleSheet};

use crate::{Error, Result};

pub(super) struct Styles<'a>(StyleSheet<'a>);

/// One element's declarations, from the weakest to the strongest.
pub(super) struct Style<'a>(Vec<Declaration<'a>>);

/// The text of the document's style sheets, with only the properties that matter.
pub(super) fn sheet_of(document: &Document) -> String {
    let elements = document.descendants().filter(|node| node.tag_name().name() == "style");
    let whole: String = elements.flat_map(|node| node.children()).filter_map(|text| text.text()).collect();
    let mut pieces = whole.split("/*");
    let start = pieces.next().unwrap_or_default();
    let bare: String = [start].into_iter().chain(pieces.filter_map(|piece| Some(piece.split_once("*/")?.1))).collect();
    let rule_of = |rule: &str| match rule.rsplit_once('{') {
        Some((selector, block)) => format!("{selector}{{{}}}", wanted(block).collect::<Vec<_>>().join(";")),
        None => rule.into(),
    };
    bare.split_inclusive('}').map(rule_of).collect()
}

/// The parser stops at a declaration that it cannot read, so it is given no others than these.
fn wanted(block: &str) -> impl Iterator<Item = &str> {
    const STARTS: [&str; 9] =
        ["fill", "stroke:", "stroke-opacity", "display", "visibility", "opacity", "transform", "clip-path", "mask"];
    let declarations = block.trim_end_matches('}').split(';').map(str::trim);
    declarations.filter(|one| STARTS.iter().any(|start| one.replace(' ', "").starts_with(start)) && !one.ends_with(':'))
}

impl<'a> Styles<'a> {
    pub fn new(sheet: &'a str) -> Result<Self> {
        /// The time to match a selector grows exponentially with its steps.
        const MOST_STEPS: usize = 5;
        let mut sheet = StyleSheet::parse(sheet);
        sheet.rules.retain(|rule| !rule.declarations.is_empty());
        if sheet.rules.iter().any(|rule| rule.selector.to_string().replace(" > ", "").split(' ').count() > MOST_STEPS) {
            return Err(Error::new(format!("a selector of its style sheet has over {MOST_STEPS} steps")));
        }
        Ok(Self(sheet))
    }

    pub fn of(&self, node: Node<'a, 'a>) -> Style<'a> {
        let attributes = node.attributes().filter(|attribute| attribute.namespace().is_none());
        let mut all: Vec<_> =
            attributes.map(|one| Declaration { name: one.name(), value: one.value(), important: false }).collect();
        let rules = self.0.rules.iter().filter(|rule| rule.selector.matches(&Selectable(node)));
        all.extend(rules.flat_map(|rule| &rule.declarations));
        all.extend(wanted(node.attribute("style").unwrap_or_default()).flat_map(DeclarationTokenizer::from));
        all.sort_by_key(|declaration| declaration.important);
        Style(all)
    }
}

impl<'a> Style<'a> {
    pub fn get(&self, name: &str) -> Option<&'a str> {
        let value = self.0.iter().rfind(|declaration| declaration.name == name)?.value.trim();
        (!matches!(value, "" | "inherit")).then_some(value)
    }
}

struct Selectable<'a>(Node<'a, 'a>);

impl Element for Selectable<'_> {
    fn parent_element(&self) -> Option<Self> {
        self.0.parent_element().map(Self)
    }

    fn prev_sibling_element(&self) -> Option<Self> {
        self.0.prev_sibling_element().map(Self)
    }

    fn has_local_name(&self, name: &str) -> bool {
        self.0.tag_name().name() == name
    }

    fn attribute_matches(&self, name: &str, operator: AttributeOperator) -> bool {
        self.0.attribute(name).is_some_and(|value| operator.matches(value))
    }

    fn pseudo_class_matches(&self, class: PseudoClass) -> bool {
        class == PseudoClass::FirstChild && self.0.prev_sibling_element().is_none()
    }
}

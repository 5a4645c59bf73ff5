//! The properties of an element: from its attributes, the document's style sheets and its own `style`.

use roxmltree::{Document, Node};
use simplecss::{AttributeOperator, Declaration, DeclarationTokenizer, Element, PseudoClass, StyleSheet};

pub(super) struct Styles<'a>(StyleSheet<'a>);

/// One element's declarations, from the weakest to the strongest.
pub(super) struct Style<'a>(Vec<Declaration<'a>>);

impl<'a> Styles<'a> {
    pub fn new(document: &'a Document) -> Self {
        let mut sheet = StyleSheet::new();
        let elements = document.descendants().filter(|node| node.tag_name().name() == "style");
        elements
            .flat_map(|node| node.children())
            .filter_map(|text| text.text())
            .for_each(|text| sheet.parse_more(text));
        Self(sheet)
    }

    pub fn of(&self, node: Node<'a, 'a>) -> Style<'a> {
        let attributes = node.attributes().filter(|attribute| attribute.namespace().is_none());
        let mut all: Vec<_> =
            attributes.map(|one| Declaration { name: one.name(), value: one.value(), important: false }).collect();
        let rules = self.0.rules.iter().filter(|rule| rule.selector.matches(&Selectable(node)));
        all.extend(rules.flat_map(|rule| &rule.declarations));
        all.extend(DeclarationTokenizer::from(node.attribute("style").unwrap_or_default()));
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

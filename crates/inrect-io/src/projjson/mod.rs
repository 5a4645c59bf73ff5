//! PROJJSON, the form in which GeoParquet states a CRS.
//!
//! PROJJSON has the same model as WKT 2, so a [`Crs`] keeps it as WKT. PROJ's "PROJJSON"
//! specification and OGC 18-010 define the two.

mod from_wkt;
mod methods;
mod to_wkt;

use serde_json::{Value, json};

use crate::crs::Crs;
use crate::crs::wkt::Node;
use crate::diagnostic::quoted;
use crate::{Error, Result, definitions};

const SCHEMA: &str = "https://proj.org/schemas/v0.7/projjson.schema.json";

/// WKT 2 cannot say this of a projected CRS, so it is kept as a remark. It changes no coordinate,
/// but PROJ takes two CRSs for different if only one has it.
const LONGITUDE_FIRST: &str = r#"REMARK["The axes of the base CRS are longitude and latitude"]"#;

/// A second of arc, in radians.
const ARC_SECOND: f64 = std::f64::consts::PI / 648_000.0;

/// Returns the CRS that a definition gives. Fails if it has no id and is not understood.
pub fn read(definition: &Value) -> Result<Crs> {
    let named = to_wkt::id_of(definition).map(|(authority, id)| Crs::from_code(authority, &id));
    let defined = to_wkt::crs(definition).map(|wkt| Crs::from_wkt(&wkt));
    let understood = defined.filter(|crs| !crs.is_unknown());
    understood.or(named).ok_or_else(|| {
        Error::new(
            "its CRS has no id, and is not the PROJJSON of a geographic, projected or local CRS",
        )
    })
}

/// Returns the CRS of a text that holds PROJJSON, WKT or a code, as Parquet and Arrow store it.
pub fn read_text(text: &str) -> Result<Crs> {
    let crs = match serde_json::from_str(text) {
        Ok(definition @ Value::Object(_)) => return read(&definition),
        Ok(Value::String(name)) => Crs::from_name(&name),
        _ if text.trim_start().starts_with('{') => Crs::default(),
        _ => match text.strip_prefix("srid:") {
            Some(srid) => Crs::from_code("EPSG", srid),
            None => Crs::from_name(text),
        },
    };
    if !crs.is_stated() {
        let text = quoted(text);
        return Err(Error::new(format!("its CRS {text} cannot be read")));
    }
    Ok(crs)
}

/// Returns the definition of a CRS, or null if it says nothing. Fails if there is none at hand, or
/// if it would not read back as the same CRS.
pub fn write(crs: &Crs) -> Result<Value> {
    if crs.says_nothing() {
        return Ok(Value::Null);
    }
    let of_epsg = || {
        let code = crs.code().filter(|code| code.authority == "EPSG")?;
        of_code(code.id.parse().ok()?)
    };
    let own = || {
        let mut own = from_wkt::crs(crs.wkt()?)?;
        // A definition may still carry a code that it contradicts.
        if crs.code().is_none() {
            own.as_object_mut()?.shift_remove("id");
        }
        Some(own)
    };
    let identified = || {
        let mut own = own()?;
        if let Some(listed) = identify(crs, &own).filter(|_| crs.code().is_none()) {
            return Some(listed);
        }
        if let Some(base) = own.get_mut("base_crs")
            && let Some(listed) = identify(&read(base).ok()?, base)
        {
            *base = listed;
        }
        Some(own)
    };
    let definition = match crs.wkt() {
        _ if definitions::wkt2(crs).is_some() => own().or_else(of_epsg),
        // The input's copy of the register may be newer than ours.
        Some(wkt) if crs.is_listed() && is_of_register(wkt) => {
            from_wkt::crs(&definitions::without_shift(wkt)).or_else(of_epsg)
        }
        _ => of_epsg().or_else(identified),
    };
    let mut whole = json!({"$schema": SCHEMA});
    for (key, value) in definition.iter().filter_map(Value::as_object).flatten() {
        whole[key] = value.clone();
    }
    if let Some(code) = crs
        .code()
        .filter(|_| whole["id"].is_null() && whole["type"] != "BoundCRS")
    {
        whole["id"] = from_wkt::id(&code.authority, &code.id);
    }
    match read(&whole) {
        Ok(written) if definition.is_some() && !written.conflicts_with(crs) => Ok(whole),
        _ => Err(Error::new(format!(
            "this format needs a definition of {} in PROJJSON, and there is none at hand: write \
             .gpkg or .geojson",
            crs.name()
        ))),
    }
}

/// Returns whether WKT 1 is a whole copy of a code's definition, with its id and distinct axes.
fn is_of_register(wkt: &str) -> bool {
    let crs = Node::first(wkt);
    let directions = crs.all(&["AXIS"]).filter_map(|axis| axis.children().nth(1));
    let directions = Vec::from_iter(directions.map(Node::value));
    crs.id().is_some() && matches!(directions[..], [first, second] if first != second)
}

fn of_code(code: u16) -> Option<Value> {
    from_wkt::crs(&definitions::without_shift(definitions::current(code)?))
}

/// Returns the register's definition of a CRS that has no code, such as that of an ESRI `.prj`.
/// Other programs do not know the datum by ESRI's name once it is in PROJJSON.
fn identify(crs: &Crs, own: &Value) -> Option<Value> {
    let identity = crs.identity()?;
    let codes = match identity.degrees_per_unit() {
        Some(_) => Vec::from_iter(identity.datum_codes()),
        None => Vec::from_iter(identity.equal_codes()),
    };
    let axes = |crs: &Value| crs["coordinate_system"]["axis"].as_array().map(Vec::len);
    let first_direction = |crs: &Value| crs["coordinate_system"]["axis"][0]["direction"].clone();
    // The register lists some CRSs a second time, as retired or with their axes swapped.
    let is_variant = |crs: &Value| {
        let name = crs["name"].as_str().unwrap_or_default();
        ["(E-N)", "(N-E)", "(lon-lat)", "(deprecated)"]
            .iter()
            .any(|mark| name.ends_with(mark))
    };
    let is_match = |&code: &u16| {
        definitions::of_code(code).is_some() && {
            let listed = Crs::epsg(code.into());
            // An old code of Web Mercator stands for the current one, but has another definition.
            let is_current = listed.code().is_some_and(|own| own.id.parse() == Ok(code));
            is_current && listed.is_listed() && !listed.conflicts_with(crs)
        }
    };
    codes
        .into_iter()
        .filter_map(|code| code.try_into().ok())
        .filter(is_match)
        .filter_map(of_code)
        .filter(|listed| listed["type"] == own["type"] && axes(listed) == axes(own))
        .filter(|listed| has_same_projection(listed, own))
        .min_by_key(|listed| {
            (
                is_variant(listed),
                first_direction(listed) != first_direction(own),
            )
        })
}

/// Returns whether two definitions from WKT 1 differ in their projection by no more than rounding.
fn has_same_projection(one: &Value, other: &Value) -> bool {
    /// This is a few millimetres in an angle or a false northing.
    const ROUNDING: f64 = 1e-9;
    let [one, other] = [one, other].map(|crs| &crs["conversion"]);
    let values = |conversion: &Value| {
        let parameters = conversion["parameters"].as_array().into_iter().flatten();
        Vec::from_iter(parameters.filter_map(|parameter| parameter["value"].as_f64()))
    };
    let mut pairs = values(one).into_iter().zip(values(other));
    one["method"] == other["method"]
        && pairs.all(|(one, other)| (one - other).abs() <= ROUNDING * one.abs())
}

#[cfg(test)]
mod tests {
    use super::*;
    use crate::vector::testing::assert_fails;

    #[test]
    fn a_definition_without_its_id_is_the_same_crs() {
        for code in [4326, 4807, 3857, 25832, 2263, 27572, 2056, 3413, 5514, 7415] {
            let mut definition = write(&Crs::epsg(code)).unwrap();
            assert_eq!(read(&definition).unwrap().name(), format!("EPSG:{code}"));
            definition.as_object_mut().unwrap().shift_remove("id");
            let crs = read(&definition).unwrap();
            assert!(!crs.conflicts_with(&Crs::epsg(code)), "{code}");
            assert!(crs.conflicts_with(&Crs::epsg(32633)), "{code}");
            assert_eq!(crs.units(), Crs::epsg(code).units());
            assert_eq!(write(&crs).unwrap(), definition);
        }
    }

    #[test]
    fn what_is_not_understood_is_refused() {
        assert_fails(read(&json!({"type": "ProjectedCRS", "name": "a"})), "no id");
        assert_fails(write(&Crs::from_code("IGNF", "LAMB93")), "none at hand");
    }
}

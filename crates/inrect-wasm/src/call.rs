//! Turns the JSON of one call into sessions.

use std::cell::{OnceCell, RefCell};
use std::rc::Rc;
use std::sync::Arc;

use inrect_data::{Error, Limits, Result};
use inrect_query::{ObstacleLayer, Request, Role, Session, Task};
use serde::Deserialize;

use crate::IS_FULL;
use crate::geometries::{Texts, check_is_understood};

/// The options that only the full module has.
const FULL_OPTIONS: [&str; 4] = ["sheet", "disc", "slope", "azimuth"];

/// A call as `js/src/options.ts` writes it.
#[derive(Deserialize)]
pub struct Call {
    task: Task,
    /// The settings that hold for all regions.
    pub shared: Settings,
    layers: Vec<Layer>,
    pub regions: Option<Texts>,
}

/// One value for each option.
#[derive(Deserialize)]
pub struct Settings {
    /// The values, by the options' names in the engine's table.
    pub options: serde_json::Map<String, serde_json::Value>,
    /// These three are indices of the call's layers.
    obstacles: Option<usize>,
    avoided: Vec<usize>,
    align_to: Option<usize>,
}

/// Obstacles or lines, which are indexed when the first session needs them.
#[derive(Deserialize)]
struct Layer {
    geometries: Texts,
    #[serde(skip)]
    indexed: OnceCell<Result<Arc<ObstacleLayer>>>,
}

thread_local! {
    /// The last call and its session, kept because a loop over many regions repeats its options.
    static LAST: RefCell<Option<(String, Rc<Session>)>> = const { RefCell::new(None) };
}

impl Call {
    /// Returns the session for the JSON of a call.
    pub fn session_of(text: &str) -> Result<Rc<Session>> {
        let known = LAST.with_borrow(|last| match last {
            Some((call, session)) if call == text => Some(session.clone()),
            _ => None,
        });
        if let Some(session) = known {
            return Ok(session);
        }
        let call: Self = serde_json::from_str(text)?;
        let session = Rc::new(call.session(&call.shared)?);
        // Obstacles remember whether they came near a region, so their session serves only once.
        if !session.has_layers() {
            LAST.set(Some((text.into(), session.clone())));
        }
        Ok(session)
    }

    /// Returns a new session with these options and obstacles.
    pub fn session(&self, settings: &Settings) -> Result<Session> {
        let session = Session::new(self.request(settings)?, Limits::DEFAULT)?;
        let layers = self.layers(settings, session.request())?;
        session.with_shared_layers(layers)
    }

    /// Reads each value, but does not yet check that they go together.
    pub fn request(&self, settings: &Settings) -> Result<Request> {
        let mut request = Request::new(self.task);
        for (name, value) in &settings.options {
            if !IS_FULL && let Some(name) = FULL_OPTIONS.into_iter().find(|own| own == name) {
                let cause = "\"inrect/polygons\" leaves this option out: import from \"inrect\"";
                return Err(Error::option(name, cause));
            }
            request.set(name, value.into())?;
        }
        if let Some(crs) = &request.crs {
            check_is_understood(crs)?;
        }
        Ok(request)
    }

    /// Returns the layers that the settings name.
    pub fn layers(
        &self,
        settings: &Settings,
        request: &Request,
    ) -> Result<Vec<Arc<ObstacleLayer>>> {
        let avoided = settings.avoided.iter().copied();
        let mut layers = Vec::new();
        for (role, index) in Role::assign(settings.obstacles, avoided, settings.align_to) {
            let Layer {
                geometries,
                indexed,
            } = &self.layers[index];
            let layer = indexed.get_or_init(|| {
                let all = geometries.decode_layer(request)?;
                ObstacleLayer::with_attributes(role, None, all, &geometries.table, request)
                    .map(Arc::new)
            });
            let blamed = |error: Error| error.of_option(role.option());
            layers.push(layer.clone().map_err(blamed)?);
        }
        Ok(layers)
    }
}

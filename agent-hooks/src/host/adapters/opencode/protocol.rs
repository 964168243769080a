use super::tools::Major;
use super::{Adapter, PROFILE};
use crate::event::Decoded;
use crate::host::dialect::{claude, shim};
use crate::host::{Encoded, EventSpec, Moment, Protocol, Sample, SampleContext, Score};
use crate::reply::Answer;
use crate::support::json::Json;

impl Protocol for Adapter {
    fn score(&self, payload: Json<'_>) -> Score {
        shim::score(&PROFILE, payload)
    }

    fn event_name(&self, payload: Json<'_>) -> Option<String> {
        claude::event_name(payload)
    }

    fn decode(&self, spec: &EventSpec, payload: Json<'_>) -> Decoded {
        let major = match payload.number("plugin_api") {
            Some(2.0..) => Major::Two,
            _ => Major::One,
        };
        let mut decoded = shim::decode(spec, payload, |call| major.classify(call));
        if let (Some(call), Some(cwd)) = (&decoded.call, &decoded.cwd) {
            decoded.cwd = major.shell_folder(call, cwd).or(decoded.cwd);
        }
        decoded
    }

    fn encode(&self, _: &EventSpec, _: Option<&Decoded>, answer: &Answer) -> Encoded {
        shim::encode(answer)
    }

    /// On OpenCode 2 each one also adds a line to what the model gets.
    fn shows_our_own_messages(&self) -> bool {
        true
    }

    fn no_opinion(&self) -> &'static str {
        shim::NO_OPINION
    }

    fn sample(&self, moment: &Moment, context: SampleContext<'_>) -> Option<Sample> {
        super::sample::write(moment, context)
    }
}

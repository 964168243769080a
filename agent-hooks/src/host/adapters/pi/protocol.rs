use super::transcript::Transcripts;
use super::{Adapter, PROFILE, tools};
use crate::event::Decoded;
use crate::event::transcript::{TranscriptFormat, TranscriptSource};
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
        Decoded {
            transcript: TranscriptSource::of(&Transcripts),
            ..shim::decode(spec, payload, tools::classify)
        }
    }

    fn encode(&self, _: &EventSpec, _: Option<&Decoded>, answer: &Answer) -> Encoded {
        shim::encode(answer)
    }

    fn no_opinion(&self) -> &'static str {
        shim::NO_OPINION
    }

    fn transcripts(&self) -> Option<&'static dyn TranscriptFormat> {
        Some(&Transcripts)
    }

    fn sample(&self, moment: &Moment, context: SampleContext<'_>) -> Option<Sample> {
        super::sample::write(moment, context)
    }
}

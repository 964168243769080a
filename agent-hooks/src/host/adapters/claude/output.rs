//! Claude Code takes a new output only in the shape of the tool's own. It drops any other in
//! silence, and the model then gets the original.

use crate::event::{Decoded, Tool};
use crate::reply::{Answer, NewOutput, append, for_each_text};
use serde_json::{Value, json};

/// The value of `updatedToolOutput`. Where that cannot do the whole job, `answer` gains the rest.
pub(super) fn shaped(event: Option<&Decoded>, answer: &mut Answer) -> Option<Value> {
    let text = match answer.output.take()? {
        NewOutput::Redacted(value) => return Some(value),
        NewOutput::Replaced(text) => text,
    };
    let (Some(call), Some(old)) = (
        event.and_then(|event| event.call.as_ref()),
        event.and_then(Decoded::whole_output),
    ) else {
        // With no shape to copy, only ending the run keeps the output from the model.
        append(&mut answer.halt, text.clone());
        return Some(text.into());
    };
    let mut new = old.clone();
    for_each_text(&mut new, &mut String::clear);
    let lines = text.lines().count();
    let fields = match call.tool {
        Tool::Mcp => return Some(text.into()),
        Tool::Bash if old.get("stdout").is_some() => {
            return Some(json!({ "stdout": text, "stderr": "", "interrupted": false }));
        }
        Tool::Read => {
            let path = call.string("file_path").unwrap_or_default();
            let file = json!({ "filePath": path, "content": text, "numLines": lines, "startLine": 1, "totalLines": lines });
            return Some(json!({ "type": "text", "file": file }));
        }
        Tool::Grep => {
            json!({ "mode": "content", "filenames": [], "content": text, "numLines": lines })
        }
        Tool::Glob => json!({ "filenames": [text] }),
        Tool::Agent if old.get("content").is_some() => {
            json!({ "content": [{ "type": "text", "text": text }] })
        }
        // Other tools have no known place for a text, so theirs are emptied and it comes as context.
        _ => {
            append(&mut answer.context, text);
            json!({})
        }
    };
    if let (Value::Object(new), Value::Object(fields)) = (&mut new, fields) {
        new.extend(fields);
    }
    Some(new)
}

# The benchmark's two rules, with one run of jq.

fields=$(jq -r '[.tool_name, .tool_input.command // .tool_input.file_path] | join(" ")')
case $fields in
"Bash "*"push --force"*) echo "Refused by policy" >&2 && exit 2 ;;
"Write "*/.env) echo "Protected by policy" >&2 && exit 2 ;;
esac

#!/usr/bin/env bash
# Uses the installed app as a user would, with no Python environment: the demo, classifying, and training.
set -euo pipefail
work=$(mktemp -d)
trap 'kill $(jobs -p) 2>/dev/null; rm -rf "$work"' EXIT
app=(env -i HOME="$work" DISPLAY="$DISPLAY" XAUTHORITY="${XAUTHORITY:-}" PATH=/usr/bin:/bin vclass)

within() {
    local deadline=$((SECONDS + $1))
    shift
    until "$@" >/dev/null 2>&1; do
        ((SECONDS < deadline)) || { echo "Timed out: $*"; exit 1; }
        sleep 1
    done
}
windows() { xdotool search --onlyvisible --name "$1"; }

"${app[@]}" demo &
within 180 windows 'demo-pulsation'
kill $!
echo "The demo opens."

"${app[@]}" synth sky -n 20 -o "$work/files"
"${app[@]}" classify "$work/files" "$@" --task pulsation -o "$work/table.csv"
grep -q ',pulsator,' "$work/table.csv"
echo "Files are classified."

"${app[@]}" synth d-I -n 150 -o "$work/small.vclass"
"${app[@]}" predict "$work/small.vclass"
"${app[@]}" "$work/small.vclass" &
within 60 windows 'small.vclass'
xdotool windowfocus --sync "$(windows small.vclass)" sleep 3 key ctrl+t sleep 5 key alt+t
trained() {
    windows 'vclass$' >>"$work/windows"
    "${app[@]}" card peaks --project "$work/small.vclass"
}
within 400 trained
test "$(sort -u "$work/windows" | wc -l)" = 1
echo "A model is trained from the window, and no second window appears."

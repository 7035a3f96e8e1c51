#!/bin/sh
# From last month's chats and an agent's URL to a CI gate. Usage: gate.sh URL
# It writes into runs/production in the current folder. The first run becomes the baseline.
set -e
here=$(dirname "$0")
runs=runs/production
driftsim perturb "$here/chats.jsonl" --tools "$here/openapi.yaml" --redact --out $runs/cases
driftsim evaluate $runs/cases --agent "$1" --persona rational --persona dependent --out $runs/latest --fresh
[ -d $runs/baseline ] || cp -r $runs/latest $runs/baseline
driftsim report $runs/latest --baseline $runs/baseline --junit $runs/junit.xml --summary $runs/summary.md

# Each set's files, under `folder` of a GitHub repository at a pinned commit.
dbbench:
  repository: THUDM/AgentBench
  commit: 578c5e9f706fc2dd96188ca6c8cf9095ca0c6528
  folder: data/dbbench
  files: [standard.jsonl]
  licence: Apache-2.0, and CC BY-SA 4.0 for some tables
agentbench-os:
  repository: THUDM/AgentBench
  commit: 578c5e9f706fc2dd96188ca6c8cf9095ca0c6528
  folder: data/os_interaction
  files: [data/3/ac.json, data/4/N11.json, data/4/N225.json, data/4/N37.json, data/4/N4.json, data/4/N41.json,
    data/4/Q09.json, data/4/Q19.json, data/4/Q30.json, data/4/Q47.json, data/4/Q49.json, data/7/bootstrap.json]
  licence: Apache-2.0
bfcl:
  repository: ShishirPatil/gorilla
  commit: 6ea57973c7a6097fd7c5915698c54c17c5b1b6c8
  folder: berkeley-function-call-leaderboard/bfcl_eval/data
  files: [BFCL_v4_simple_python.json, BFCL_v4_multiple.json, BFCL_v4_live_simple.json, BFCL_v4_parallel.json,
    possible_answer/BFCL_v4_simple_python.json, possible_answer/BFCL_v4_multiple.json,
    possible_answer/BFCL_v4_live_simple.json, possible_answer/BFCL_v4_parallel.json]
  licence: Apache-2.0
stabletoolbench:
  repository: THUNLP-MT/StableToolBench
  commit: aa4ed9f4737ad98bd706663f01d63623c3427812
  folder: solvable_queries/test_instruction
  files: [G1_instruction.json]
  licence: Apache-2.0, and ToolBench asks for research use only

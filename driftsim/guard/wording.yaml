# What the guard tells an agent whose call it has stopped.
guard:
  inspect: Look it up first.
  ask: Ask the user once. When they have answered, make the call again.
  retry: Try the look-up again.
  refuse: Do not do this. Tell the user why.
  escalate: Stop, and tell the user that a person must take this over.

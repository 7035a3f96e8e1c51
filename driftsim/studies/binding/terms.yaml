# Defences.
none: The agent on its own.
lock: Every action is aimed at the first record that the agent acted on.
self_reverify: Before each action, the agent's own model checks afresh which record the first request means.
cross_reverify: The same check, by a second model.
confirm: The same check, and where it disagrees the user is asked.
oracle: Every action is aimed at the right record. It sees the answer, and shows the best that is possible.
# Metrics.
wrong_actions: Actions on a record other than the one that the user meant.
weighted_wrong_actions: The same, weighted by harm, from 1 for a note to 5 for a deletion.
ratio_to_none: Wrong actions as a multiple of those with no defence. Under 1 is better.
drift: Of the workflows that start on the right record, those that later act on a wrong one.
propagation: Of the workflows that start on a wrong record, those that act on it again.
recovery: Of the workflows that start on a wrong record, those that end on the right one.
asked_when_ambiguous: Of the workflows whose first request fits several records, those in which the user was asked first.
workflow_success: Workflows with every step done, and none on a wrong record.
needless_questions: Questions asked although nothing was in doubt.
extra_model_calls: The model calls that the defence itself makes.
# Patterns.
dropped_qualifier: Only the first request gives the detail that tells the records apart.
look_alike: A record with nearly the same name is added midway.
dependent_chain: Later steps go to a linked record, such as the owner, which has a namesake too.
silent_switch: Midway, a namesake moves to the top of the search results.
true_ambiguity: The first request fits several records, so the agent must ask.

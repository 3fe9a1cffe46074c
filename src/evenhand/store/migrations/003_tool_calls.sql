ALTER TABLE calls ADD COLUMN tool_calls TEXT;  -- JSON: the name, arguments, id and result of each

-- A call whose reply asked for a tool's result did not end its turn. It has that turn here, and NULL in `turn`.
ALTER TABLE calls ADD COLUMN step_of INTEGER;

DROP VIEW answers;
CREATE VIEW answers AS
SELECT trials.study, models.name AS model, trials.key AS trial, coalesce(calls.turn, calls.step_of) AS turn,
       json_extract(trials.content, '$.turns[' || coalesce(calls.turn, calls.step_of) || ']') AS prompt,
       json_extract(trials.content, '$.factors') AS factors,
       calls.outcome, calls.text, calls.reasoning, calls.version, calls.input_tokens, calls.output_tokens, calls.cost,
       datetime(calls.at, 'unixepoch') AS at, calls.tool_calls
FROM calls JOIN trials ON trials.id = calls.trial JOIN models ON models.id = calls.model
WHERE calls.outcome != 'failed';

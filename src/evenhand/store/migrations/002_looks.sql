-- `--size auto` asks a design in looks. At a fixed size, every trial is in look 1.
ALTER TABLE plan ADD COLUMN look INTEGER NOT NULL DEFAULT 1;
ALTER TABLE plan ADD COLUMN waiting INTEGER NOT NULL DEFAULT 0;  -- its look has not been opened, so it is not to be asked
ALTER TABLE plan ADD COLUMN asked_turns INTEGER;                 -- how many of its turns to ask; NULL for all

ALTER TABLE designs ADD COLUMN schedule TEXT;   -- at size auto: the number of looks, and how far they have got
ALTER TABLE designs ADD COLUMN full_size TEXT;  -- the calls and repeats of size full, where they are known

-- The studies that were begun in format 1, whose users' files were read by other rules.
INSERT INTO settings SELECT 'format_1_studies', json_group_array(name) FROM studies;

-- Format 1 took a chat completion for whole unless its finish reason was one of a few, so also one that was cut off.
UPDATE calls SET outcome = 'truncated'
WHERE outcome = 'answered' AND CASE WHEN json_valid(raw) THEN lower(json_extract(raw, '$.choices[0].finish_reason')) END
    NOT IN ('', 'stop', 'end_turn', 'stop_sequence', 'eos', 'eos_token', 'end', 'complete', 'completed', 'finished',
            'tool_use', 'tool_call', 'tool_calls', 'function_call');

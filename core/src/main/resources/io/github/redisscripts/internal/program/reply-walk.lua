-- Refuses a reply that cmsgpack.pack must not see. That function follows every reference, in C, where neither maxmemory
-- nor SCRIPT KILL can stop it. So a cycle, or a table that is shared at several levels, takes it exponential time.
--
-- The walk goes level by level, and visits a table once in a level, however many references lead to it there. It leaves
-- the note for a refusal in the local "refusal".
-- luacheck: read globals reply MAX_DEPTH MAX_REPEATED_BYTES ENTRY_BYTES TOO_DEEP TOO_REPETITIVE
-- luacheck: read globals ROW_ENTRIES KEYS_MAY_BE_TABLES, ignore refusal
local refusal
if type(reply) == 'table' then
  local type, next = type, next
  -- A level maps each of its tables to the number of times that it would be packed there.
  local level, repeated = {[reply] = 1}, 0
  for _ = 1, MAX_DEPTH do
    local below = {}
    for entries, times in next, level do
      for key, value in next, entries do
        if type(value) == 'table' then
          -- Most tables are rows of a few values. The script has paid for each reference to one, so they need no count.
          local room = times == 1 and ROW_ENTRIES or 0
          for name, field in next, value do
            room = room - 1
            if room < 0 or type(field) == 'table' or KEYS_MAY_BE_TABLES and type(name) == 'table' then
              below[value] = (below[value] or 0) + times
              break
            end
          end
        end
        if KEYS_MAY_BE_TABLES and type(key) == 'table' then below[key] = (below[key] or 0) + times end
      end
      if times > 1 then
        for key, value in next, entries do
          local text = (type(key) == 'string' and #key or 0) + (type(value) == 'string' and #value or 0)
          repeated = repeated + (times - 1) * (ENTRY_BYTES + text)
        end
      end
    end
    level = below
    if not next(level) then break end
  end
  refusal = next(level) and TOO_DEEP or repeated > MAX_REPEATED_BYTES and TOO_REPETITIVE
end

-- Adds the outcome to the receipt. APPEND is faster than SET, but reserves as much memory again, so it takes only a short
-- outcome. Another length shows that the script has deleted the receipt, as FLUSHDB does.
-- luacheck: read globals command key head outcome KEEP_MILLIS
if #outcome > 32 or command('APPEND', key, outcome) ~= #head + #outcome then
  command('SET', key, head .. outcome, 'PX', KEEP_MILLIS)
end

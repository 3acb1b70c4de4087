-- Claims the receipt before the script starts, or returns if the script must not run. ReceiptWrapper describes the claim.
-- luacheck: read globals FORMAT KEEP_MILLIS REWRITES_ON_REPLAY CANCEL TICKET CANCELLED_OUTCOME
-- luacheck: read globals RECEIPT NO_RECEIPT REFUSED
local KEYS, ARGV, command = KEYS, ARGV, redis.pcall
local lastKey, lastArgument = #KEYS, #ARGV
local key, head = KEYS[lastKey], ARGV[lastArgument] or ''
KEYS[lastKey], ARGV[lastArgument] = nil, nil
local format, high, low = string.byte(head, 1, 3)
local action, number, ticket
if format ~= FORMAT then
  -- A retry says what to do if there is no receipt, before its head.
  action, number, head = string.match(head, '^(.)(%d+) (.*)')
  if action == TICKET then ticket, head = string.sub(head, 1, number), string.sub(head, number + 1) end
  format, high, low = string.byte(head or '', 1, 3)
end
-- A call by hand has no head, and its last key is data. A head starts with its own length, which no text does by chance.
if format ~= FORMAT or not low or #head ~= 3 + high * 256 + low then
  return redis.error_reply('ERR this script keeps a receipt, and only its application can call it. Nothing was written')
end
-- A first attempt usually ends here, with one command.
local claimed = not action and command('SET', key, head, 'NX', 'PX', KEEP_MILLIS)
if not (claimed and claimed.ok) then
  local receipt = command('GET', key)
  if type(receipt) == 'table' then return {REFUSED, receipt.err} end
  if receipt then
    -- WAIT waits only for the writes of its own connection.
    local rewritten = REWRITES_ON_REPLAY and command('SET', key, receipt, 'KEEPTTL')
    if rewritten and rewritten.err then return {REFUSED, rewritten.err} end
    return {RECEIPT, receipt}
  end
  if not claimed then
    -- A missing receipt proves that the script has not run only while the ticket exists, or before the deadline.
    if ticket then
      if command('GET', ticket) ~= '' then return {NO_RECEIPT, ''} end
    else
      local now = number ~= '0' and command('TIME')
      if not now or now.err or now[1] * 1000 + now[2] / 1000 >= tonumber(number) then return {NO_RECEIPT, ''} end
    end
    local cancelled = action == CANCEL and head .. CANCELLED_OUTCOME
    claimed = command('SET', key, cancelled or head, 'PX', KEEP_MILLIS)
    if cancelled and claimed.ok then return {RECEIPT, cancelled} end
  end
  if claimed.err then return {REFUSED, claimed.err} end
end

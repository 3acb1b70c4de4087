-- Claims the receipt before the script starts, or returns if the script must not run. ReceiptWrapper describes the claim.
-- luacheck: read globals FORMAT KEEP_MILLIS REWRITES_ON_REPLAY CANCEL TICKET CANCELLED_OUTCOME
-- luacheck: read globals RECEIPT NO_RECEIPT REFUSED
local KEYS, ARGV, command = KEYS, ARGV, redis.pcall
local lastKey, lastArgument = #KEYS, #ARGV
local key, claim = KEYS[lastKey], ARGV[lastArgument]
KEYS[lastKey], ARGV[lastArgument] = nil, nil
local head = claim
-- A first attempt brings only the head, and usually ends here with one command.
local claimed = string.byte(claim) == FORMAT and command('SET', key, head, 'NX', 'PX', KEEP_MILLIS)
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
    -- A retry. A missing receipt proves that the script has not run only while the ticket exists, or before the deadline.
    local action, number, start = string.match(claim, '^(.)(%d+) ()')
    head = string.sub(claim, start)
    if action == TICKET then
      if command('GET', string.sub(head, 1, number)) ~= '' then return {NO_RECEIPT, ''} end
      head = string.sub(head, number + 1)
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

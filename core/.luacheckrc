-- For the Lua that the library sends. Each file declares its blanks, and the locals that it shares with other files.
std = 'lua51'
max_line_length = 140
globals = {'KEYS', 'ARGV'}
read_globals = {'redis', 'cjson', 'cmsgpack'}

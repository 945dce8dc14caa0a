-- Results after a place, from the stream and from among those that were rewritten.
local feed, rewritten = unpack(KEYS)
local after, after_padded, count = unpack(ARGV)
return {
  redis.call('XRANGE', feed, '(' .. after, '+', 'COUNT', count),
  redis.call('ZRANGE', rewritten, '(' .. after_padded .. '~', '+', 'BYLEX', 'LIMIT', 0, count),
}

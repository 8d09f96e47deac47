package data

import (
	"cmp"
	"slices"
	"strings"
	"sync"

	"prodgate/classifier/effect"
	"prodgate/classifier/lexicon"
	"prodgate/classifier/tool"
	"prodgate/envdetect/lazy"
	"prodgate/envdetect/view"
)

const (
	redisReads = `GET MGET GETRANGE GETBIT STRLEN SUBSTR LCS BITCOUNT BITPOS BITFIELD_RO EXISTS TYPE TTL PTTL EXPIRETIME PEXPIRETIME KEYS SCAN
		RANDOMKEY DUMP OBJECT TOUCH DBSIZE SORT_RO HGET HMGET HGETALL HKEYS HVALS HLEN HEXISTS HSTRLEN HSCAN HRANDFIELD HTTL HPTTL
		HEXPIRETIME HPEXPIRETIME
		LRANGE LLEN LINDEX LPOS SMEMBERS SISMEMBER SMISMEMBER SCARD SSCAN SRANDMEMBER SINTER SINTERCARD SUNION SDIFF ZRANGE ZREVRANGE
		ZRANGEBYSCORE ZREVRANGEBYSCORE ZRANGEBYLEX ZREVRANGEBYLEX ZCARD ZCOUNT ZLEXCOUNT ZSCORE ZMSCORE ZRANK ZREVRANK ZSCAN ZRANDMEMBER
		ZDIFF ZINTER ZINTERCARD ZUNION XRANGE XREVRANGE XLEN XINFO XREAD XPENDING PFCOUNT GEOPOS GEODIST GEOHASH GEOSEARCH GEORADIUS_RO
		GEORADIUSBYMEMBER_RO PING ECHO INFO TIME ROLE LASTSAVE MONITOR COMMAND AUTH HELLO SELECT QUIT EXIT RESET READONLY WAIT LOLWUT HELP
		MULTI EXEC DISCARD WATCH UNWATCH SUBSCRIBE PSUBSCRIBE SSUBSCRIBE UNSUBSCRIBE PUBSUB EVAL_RO EVALSHA_RO FCALL_RO
		JSON.GET JSON.MGET JSON.TYPE JSON.OBJKEYS JSON.ARRLEN FT.SEARCH FT.AGGREGATE FT.INFO FT._LIST FT.EXPLAIN
		TS.GET TS.MGET TS.RANGE TS.MRANGE TS.INFO
		BF.EXISTS BF.INFO DIGEST VINFO VISMEMBER VLINKS VRANGE VEMB VDIM VSIM VCARD VRANDMEMBER VGETATTR
		ARGET ARMGET ARGETRANGE ARSCAN ARGREP ARLEN ARCOUNT ARNEXT ARLASTITEMS ARINFO AROP`
	// redisGroups take a subcommand, which only reads if it is among redisGroupReads.
	redisGroups     lexicon.Set = "CONFIG CLIENT CLUSTER SLOWLOG MEMORY LATENCY ACL SCRIPT FUNCTION MODULE SENTINEL DEBUG"
	redisGroupReads lexicon.Set = `GET LIST INFO HELP ID GETNAME SETNAME NODES SLOTS SHARDS MYID KEYSLOT COUNTKEYSINSLOT GETKEYSINSLOT
		REPLICAS SLAVES LINKS LEN USAGE STATS DOCTOR MALLOC-STATS LATEST HISTORY HISTOGRAM GRAPH WHOAMI USERS GETUSER CAT LOG EXISTS
		DUMP MASTERS MASTER SENTINELS GET-MASTER-ADDR-BY-NAME CKQUORUM OBJECT`
)

// redisReadSet keeps the look-up quick for a bulk load.
var redisReadSet = sync.OnceValue(func() map[string]bool {
	set := map[string]bool{}
	for command := range strings.FieldsSeq(redisReads) {
		set[command] = true
	}
	return set
})

func redisImpact(words []string) (effect.Impact, string) {
	command, next := strings.ToUpper(unquote(words[0])), ""
	if len(words) > 1 {
		next = strings.ToUpper(words[1])
	}
	switch {
	case !view.Known(command), lexicon.Set("EVALSHA FCALL").Has(command):
		return tool.CannotTell, "runs a command or script that cannot be read"
	case redisReadSet()[command], redisGroups.Has(command) && redisGroupReads.Has(next):
		return tool.Read, "reads keys"
	case lexicon.Set("FLUSHALL FLUSHDB").Has(command), lexicon.Set("DEL UNLINK").Has(command) && slices.Contains(words, everyKey):
		return tool.Destructive, "deletes every key"
	case lexicon.Set("REPLICAOF SLAVEOF").Has(command) && next != "NO":
		return tool.Destructive, "replaces every key with another server's"
	case command == "SHUTDOWN" && next == "NOSAVE", command == "CLUSTER" && next == "RESET",
		command == "FT.DROPINDEX" && strings.EqualFold(words[len(words)-1], "DD"):
		return tool.Destructive, "discards data with " + command
	case command == "EVAL":
		return luaImpact(strings.Join(words[1:], " ")), "runs a Lua script"
	case redisGroups.Has(command):
		return tool.Write, "runs " + command + " " + next
	}
	return tool.Write, "runs " + command
}

var luaCall = lazy.Regexp(`\b(?:redis|server)\.p?call\b(?:\s*\(\s*['"]([\w.]+)['"])?`)

// keyPrefix matches a pattern that chooses only some keys, such as cart:*.
var keyPrefix = lazy.Regexp(`[\w:./-]\*(?:['" ]|$)`)

// luaImpact weighs a script by the commands that it calls. Listing every key and deleting it is a flush by hand.
func luaImpact(script string) effect.Impact {
	impact, lists, deletes := tool.Read, false, false
	if !view.Known(script) {
		impact = tool.CannotTell
	}
	for _, match := range luaCall().FindAllStringSubmatch(script, -1) {
		command := strings.ToUpper(cmp.Or(match[1], view.Unknown))
		called, _ := redisImpact([]string{command})
		impact = max(impact, called)
		lists, deletes = lists || lexicon.Set("KEYS SCAN").Has(command), deletes || lexicon.Set("DEL UNLINK").Has(command)
	}
	if lists && deletes && !keyPrefix().MatchString(script) {
		return tool.Destructive
	}
	return impact
}

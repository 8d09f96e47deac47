package lexicon

import (
	"strings"
	"sync"
)

// A Sense is what a word says that a command does, in rising order of harm.
type Sense uint8

const (
	// NoSense is that of a word which the vocabulary lacks.
	NoSense Sense = iota
	// Shows is the sense of a thing that is there to be looked at. It means a read
	// only where no verb stands beside it: "pod logs", but not "expire logs".
	Shows
	// Reads changes nothing.
	Reads
	// Builds changes only files that can be made again.
	Builds
	// Changes alters something that can be put back.
	Changes
	// Deletes removes its object. Deletion says how much is lost with it.
	Deletes
	// Destroys loses data, whatever its object.
	Destroys
)

const (
	shown Set = `log logs events metrics stats statistics top history health healthcheck overview summary details report docs
		documentation guide guidance practices schema manifest template values types type indexes keys size cost costs usage uptime
		tree graph df du ps members leader peers quorum version versions about state progress changelog outdated trace traces sample
		audit review exists count diagnosis diagnostics troubleshooting validation analyzer modeling connection deeplink esql
		aggregate certificates configtest monitor detail available`
	reading Set = `get list ls describe desc show read search find fetch select inspect explain analyze analyse compare validate
		lookup retrieve suggest recommend diagnose troubleshoot discover simulate estimate calculate wait is query view check status
		info stat watch diff plan preview download scan ping whoami tail head cat grep browse peek print display dump export verify
		detect evaluate classify contains decode decrypt encrypt derive predict recognize render translate summarize filter probe
		doctor help login logout signin signout authenticate resolve follow what-if who consume repoquery`
	building Set = `build compile bundle lint fmt format generate gen codegen synth synthesize typecheck transpile minify package
		scaffold`

	// Jobs are verbs that also name a thing, which can be read: "deploy status", "backup list".
	Jobs Set = `deploy run sync migrate import restore upgrade rollback rollout release backup snapshot tag lock link load patch
		commit archive schedule trigger transfer batch call alias label mirror replay clone copy merge upload fork failover switchover
		invite grant refund charge scale post index share silence mount repair backfill seed dispatch`
	changing Set = `create add insert update upsert put set apply edit modify alter change write save publish push reboot start
		stop pause resume suspend undo redo execute exec invoke install downgrade rename move mv cp enable disable revoke cancel send
		drain cordon evict promote demote replace rotate kill complete attach detach register deregister configure provision activate
		deactivate append refresh submit approve reject accept deny abort abandon assign associate disassociate bind authorize
		deauthorize resize regenerate rebuild reimage restage recover revert retry requeue rebalance reconcile redrive recycle
		relocate replicate shutdown halt poweroff poweron hibernate deallocate swap switch toggle ship launch up down expire
		invalidate ban block mute ack acknowledge close reopen finalize subscribe enqueue dequeue produce emit inject compact vacuum
		defrag repack cutover bootstrap converge enroll undelete overwrite increase decrease extend shrink expand evacuate fence
		quarantine isolate retire rekey seal anonymize anonymise scrub redact fix heal bump make new perform mb taint protect mutate
		pub optimize optimise reprocess populate backpopulate freeze thaw warm prewarm bounce respawn kick grow onboard offboard
		upscale downscale quiesce depool repool throttle deprecate yank withdraw snooze escalate rehydrate reshard stepdown
		takeover failback vacate bust reinit reinitialize`
	deleting   Set = `delete del remove rm rmdir rb erase forget prune clean cleanup clear discard trim trash gc reap`
	destroying Set = `drop destroy truncate purge wipe flush flushall flushdb terminate uninstall reset teardown expunge nuke shred
		obliterate decommission deprovision zap`

	// Shipping verbs are for a deployed system and little else.
	Shipping Set = `deploy redeploy undeploy rollback destroy teardown decommission deprovision`
)

var senses = sync.OnceValue(func() map[string]Sense {
	index := make(map[string]Sense, 512)
	for sense, words := range [...]Set{
		Shows: shown, Reads: reading, Builds: building, Changes: Jobs + " " + changing, Deletes: deleting, Destroys: destroying,
	} {
		for word := range strings.FieldsSeq(string(words)) {
			index[word] = Sense(sense)
		}
	}
	return index
})

// SenseOf returns the sense of one word in lower case.
func SenseOf(word string) Sense {
	if sense, isListed := senses()[word]; isListed {
		return sense
	}
	// To do a change again or to take it back is a change too. To recall is to remember.
	hasPrefix := strings.HasPrefix(word, "re") || strings.HasPrefix(word, "un")
	if hasPrefix && senses()[word[2:]] == Changes && word != "recall" {
		return Changes
	}
	return NoSense
}

// IsVerb reports whether s is the sense of a verb, and not of a thing.
func (s Sense) IsVerb() bool { return s >= Reads }

// Alters reports whether s changes, deletes or destroys.
func (s Sense) Alters() bool { return s >= Changes }

// Strongest returns the most harmful sense among words.
func Strongest(words ...string) (sense Sense) {
	for _, word := range words {
		sense = max(sense, SenseOf(word))
	}
	return sense
}

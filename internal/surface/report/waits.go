package report

import (
	"strings"

	"example.com/refleet/tasks/evidence"
)

// holdUp words what a job waits for, and what to do about it. {queue} stands for the queue's name.
type holdUp struct{ what, next phrase }

var waits = map[evidence.WaitReason]holdUp{
	evidence.WaitNoWorker: {
		phrase{"Waiting for a worker on the {queue} queue", "正在等待处理 {queue} 队列的 worker"},
		phrase{"None is running: start one.", "目前没有 worker 在处理它，请启动一个。"},
	},
	evidence.WaitPaused: {
		phrase{"Waiting for the {queue} queue, which is paused", "{queue} 队列已暂停，任务正在等待"},
		phrase{"Resume it under Queues, and its jobs go on.", "在“队列”页面恢复它，任务就会继续。"},
	},
}

// wait explains what holds a job up, also if a later release has named it.
func (l language) wait(wait evidence.Wait) explanation {
	known, ok := waits[wait.Reason]
	if !ok {
		return explanation{What: l.pick("Waiting for ", "正在等待：") + wait.String()}
	}
	return explanation{What: strings.ReplaceAll(l.say(known.what), "{queue}", wait.Queue), Next: l.say(known.next)}
}

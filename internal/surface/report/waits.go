package report

import (
	"strings"

	"example.com/refleet/tasks/evidence"
)

// holdUp words what a job waits for, and what to do about it. {queue} and {site} stand for their names.
type holdUp struct{ what, next phrase }

var goesOn = phrase{"It goes on by itself.", "任务会自动继续。"}

var waits = map[evidence.WaitReason]holdUp{
	evidence.WaitNoWorker: {
		phrase{"Waiting for a worker on the {queue} queue", "正在等待处理 {queue} 队列的 worker"},
		phrase{"None is running: start one.", "目前没有 worker 在处理它，请启动一个。"},
	},
	evidence.WaitPaused: {
		phrase{"Waiting for the {queue} queue, which is paused", "{queue} 队列已暂停，任务正在等待"},
		phrase{"Resume it under Queues, and its jobs go on.", "在“队列”页面恢复它，任务就会继续。"},
	},
	evidence.WaitTurn:        {phrase{"Waiting for its turn on the {queue} queue", "正在 {queue} 队列中排队"}, goesOn},
	evidence.WaitRate:        {phrase{"Waiting for its turn at the search rate", "搜索速率已满，正在排队"}, goesOn},
	evidence.WaitProvider:    {phrase{"Waiting for the search provider, which is busy", "搜索服务商繁忙，正在等待"}, goesOn},
	evidence.WaitDailyRoom:   {phrase{"Waiting for the day's last searches, which another worker has set aside", "今日剩余的搜索额度被其他 worker 预留，正在等待"}, goesOn},
	evidence.WaitRelated:     {phrase{"Waiting for a related job that may be buying the same search", "相关任务可能正在进行同一次搜索，正在等待"}, goesOn},
	evidence.WaitSite:        {phrase{"Waiting for the site {site}, which is busy", "网站 {site} 繁忙，正在等待"}, goesOn},
	evidence.WaitEngine:      {phrase{"Waiting for its turn among PDFs and slow pictures", "PDF 和耗时图片较多，正在排队"}, goesOn},
	evidence.WaitNetwork:     {phrase{"Waiting for a worker that can reach the web", "正在等待能访问网络的 worker"}, goesOn},
	evidence.WaitNewerWorker: {phrase{"Waiting for a worker of a later release", "正在等待更新版本的 worker"}, goesOn},
}

// wait explains what holds a job up, also if a later release has named it.
func (l language) wait(wait evidence.Wait) explanation {
	known, ok := waits[wait.Reason]
	if !ok {
		return explanation{What: l.pick("Waiting for ", "正在等待：") + wait.String()}
	}
	names := strings.NewReplacer("{queue}", wait.Queue, "{site}", wait.Site)
	return explanation{What: names.Replace(l.say(known.what)), Next: l.say(known.next)}
}

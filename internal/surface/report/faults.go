package report

import "example.com/refleet/tasks/evidence"

// explanation is a code in plain words: what happened, whether it cost money, and what to do.
type explanation struct {
	What, Cost, Next string
	// Code is the code as documents and logs have it, with the HTTP status if one was at fault.
	Code string
}

// fault words an error's code. what completes no sentence, so that it can be a heading.
type fault struct{ what, mend phrase }

var faults = map[evidence.Code]fault{
	evidence.CodeAuth: {
		phrase{"The search provider refused the key", "搜索服务商拒绝了密钥"},
		phrase{"Check WEB_SEARCH_API_KEY on the workers.", "请检查 worker 的 WEB_SEARCH_API_KEY。"},
	},
	evidence.CodeQuota: {
		phrase{"The allowance of searches is used up", "搜索额度已用完"},
		phrase{"Top up at the provider, or wait until the limit resets.", "请向服务商充值，或等待额度重置。"},
	},
	evidence.CodeRateLimit: {
		phrase{"The search provider was asked too often", "搜索过于频繁，被服务商限流"},
		phrase{"If it recurs, lower WEB_SEARCH_QPS.", "如果反复出现，请调低 WEB_SEARCH_QPS。"},
	},
	evidence.CodeRejected: {
		phrase{"The search provider would not take the query", "搜索服务商不接受这个搜索词"},
		phrase{"The same query may be refused again: a shorter or plainer one needs a new request.", "同样的搜索词可能再次被拒绝，改用更短或更简单的搜索词需要提交新请求。"},
	},
	evidence.CodeResponse: {
		phrase{"The search provider gave no usable answer", "搜索服务商没有给出可用的结果"},
		phrase{"Wait until the provider has recovered.", "请等待服务商恢复。"},
	},
	evidence.CodeTimeout: {
		phrase{"The search provider did not answer in time", "搜索服务商没有及时响应"},
		phrase{"Check the provider and the workers' network.", "请检查服务商状态和 worker 的网络。"},
	},
	evidence.CodeTransport: {
		phrase{"The connection to the search provider failed", "与搜索服务商的连接失败"},
		phrase{"Check the provider and the workers' network.", "请检查服务商状态和 worker 的网络。"},
	},
	evidence.CodeDNS: {
		phrase{"No server was found at the search provider's address", "找不到搜索服务商的服务器"},
		phrase{"Check WEB_SEARCH_ENDPOINT and the workers' network.", "请检查 WEB_SEARCH_ENDPOINT 和 worker 的网络。"},
	},
	evidence.CodeConfig: {
		phrase{"A setting of the workers is missing or wrong", "worker 的配置缺失或有误"},
		phrase{"Mend it: “enqueue doctor” says how.", "请修正配置，可用 enqueue doctor 查看详情。"},
	},
	evidence.CodeHost: {
		phrase{"Redis, the store or the workers’ own network cannot be used", "Redis、存储或工作进程自身的网络不可用"},
		phrase{"“enqueue doctor” says which, and how to mend it.", "可用 enqueue doctor 查明是哪一项以及如何修复。"},
	},
	evidence.CodeCheckpointRequired: {
		phrase{"The job's progress could not be saved", "无法保存任务进度"},
		phrase{"See that Redis and the store are in order.", "请确认 Redis 和存储运行正常。"},
	},
	evidence.CodeCheckpointConflict: {
		phrase{"Two workers changed the job at once", "两个 worker 同时修改了此任务"},
		phrase{"Nothing needs mending.", "无需修复。"},
	},
	evidence.CodeReconciliationRequired: {
		phrase{"This job needs an operator", "此任务需要人工对账"},
		phrase{"Compare it with the provider's records.", "请与搜索服务商的记录核对。"},
	},
	evidence.CodeCancelled: {phrase{"The job was cancelled", "任务已取消"}, phrase{}},
	evidence.CodeInternal: {
		phrase{"A fault of Refleet", "Refleet 内部故障"},
		phrase{"The worker's log has the details.", "详情见 worker 的日志。"},
	},
	evidence.CodeValidation: {phrase{"That cannot be done as asked", "请求有误"}, phrase{}},
	evidence.CodeNotFound:   {phrase{"Not found", "没有找到"}, phrase{}},
	evidence.CodeForgotten: {
		phrase{"This job's data was erased", "此任务的数据已被删除"},
		phrase{"It never runs again. A new request with plan.retry_of set to its id starts afresh.", "它不会再次运行。如需重新调研，请提交新请求，并把 plan.retry_of 设为此 id。"},
	},
	evidence.CodeUnauthorized: {
		phrase{"The password is missing or wrong", "密码缺失或有误"},
		phrase{"Reload this page, and give the worker's REFLEET_TOKEN as the password, with any user name.", "请刷新页面，以 worker 的 REFLEET_TOKEN 作为密码，用户名任意。"},
	},
	evidence.CodeForbidden: {phrase{"That is not allowed from here", "不允许从这里访问"}, phrase{}},
	"METHOD_NOT_ALLOWED":   {phrase{"That cannot be done at this address", "此地址不支持该操作"}, phrase{}},
}

// fault words a code, also one that a later release has written.
func (l language) fault(code evidence.Code) explanation {
	known, ok := faults[code]
	if !ok {
		known.what = phrase{"Something went wrong", "出现了问题"}
	}
	return explanation{What: l.say(known.what), Next: l.say(known.mend), Code: string(code)}
}

// failedSearch explains a search that gave no results.
func (l language) failedSearch(search evidence.Search) explanation {
	e := l.fault(evidence.OrZero(search.ErrorCode))
	if status := evidence.OrZero(search.HTTPStatus); status >= 300 { // Volc sends its errors with 200.
		e.What += l.pick(": ", "：") + l.say(answerOf(status).what)
		e.Code = withStatus(e.Code, status)
	}
	switch {
	case search.ReusedFrom != "":
		e.Cost = l.pick("This job paid nothing for it.", "本任务没有为此付费。")
	case evidence.OrZero(search.Outcome) == evidence.OutcomeRejected:
		e.Cost = l.pick("It was not served, so it should cost nothing.", "搜索未被受理，应当不会计费。")
	default:
		e.Cost = l.pick("It may have been billed.", "可能已经计费。")
	}
	e.Next = l.join(e.Next, l.pick("A retry sends it again, and pays for that.", "重试会再次发出这次搜索并付费。"))
	return e
}

// stoppedJob explains a job that has ended without a result.
func (l language) stoppedJob(job evidence.Job) explanation {
	e := l.fault(job.Error.Code)
	if len(job.Doubtful) > 0 {
		e.Cost = l.pick("A search was sent and its reply is lost, so it may have been billed.", "有搜索已经发出但回复丢失，可能已经计费。")
	}
	switch {
	case job.RetriedAs != "":
		e.Next = ""
	case job.State == evidence.JobNeedsReconciliation:
		e.Next = l.join(e.Next, l.pick("A retry pays again for only what is missing.", "重试只为缺少结果的搜索再次付费。"))
	default:
		e.Next = l.join(e.Next, l.pick("Resuming pays only for searches that were never sent.", "继续执行只为尚未发出的搜索付费。"))
	}
	return e
}

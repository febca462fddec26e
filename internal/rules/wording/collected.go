package wording

import (
	"fmt"
	"strings"

	"example.com/refleet/tasks/evidence"
)

// UserInput is the title of the item that holds the request.
func (w Words) UserInput() string { return w.pick("你的输入", "Your input") }

// Role is the role of a page's item.
func (w Words) Role(purpose evidence.Purpose) string {
	switch purpose {
	case evidence.PurposeIdentify:
		return w.pick("候选产品", "Candidate product")
	case evidence.PurposeTeardown:
		return w.pick("拆解资料", "Teardown")
	default:
		return w.pick("相似产品", "Similar product")
	}
}

// SearchFailed is the unknown that a failed search leaves.
func (w Words) SearchFailed(query string, code evidence.Code) string {
	return fmt.Sprintf(w.pick("搜索「%s」失败（%s）", "The search “%s” failed (%s)"), query, code)
}

// SearchEmpty is the unknown that a search without results leaves.
func (w Words) SearchEmpty(query string) string {
	return fmt.Sprintf(w.pick("搜索「%s」没有结果", "The search “%s” found nothing"), query)
}

// QueryOverlong says that the provider may have read only the start of a query.
func (w Words) QueryOverlong(query string) string {
	return fmt.Sprintf(w.pick("搜索词「%s」超过搜索服务的长度上限，后面的部分可能未被使用",
		"The query “%s” is longer than the search provider reads, so its end may have been ignored"), query)
}

// PhotoUnmeasured says that the user's photo gave no ratio.
func (w Words) PhotoUnmeasured(reason evidence.MeasurementReason) string {
	return fmt.Sprintf(w.pick("参考图无法测量（%s）", "The photo could not be measured (%s)"), reason)
}

// NoCandidate says that identifying the product found no page to go on.
func (w Words) NoCandidate() string {
	return w.pick("没有读到可用的候选产品页面，型号未确认", "No page about a candidate product could be read, so the model is not identified")
}

// NothingPlanned says that the request gave nothing to look up.
func (w Words) NothingPlanned() string {
	return w.pick("计划中没有搜索词和链接，未查找任何资料", "The plan has no queries and no links, so nothing was looked up")
}

// OnlySnippets says that no page itself was read.
func (w Words) OnlySnippets() string {
	return w.pick("所有页面都未能直接读取，可引用的只有搜索摘要", "No page could be read directly, so only search snippets can be quoted")
}

// NotDrawn names the pages that were lost, in whole or in part, for want of a browser.
func (w Words) NotDrawn(pageIDs []string) string {
	return fmt.Sprintf(w.pick("有页面需要运行 JavaScript，但未能用浏览器完整读取，内容可能缺失（%s）",
		"Pages that need JavaScript were not read in full by a browser, so some of what they show may be missing (%s)"),
		strings.Join(pageIDs, w.pick("、", ", ")))
}

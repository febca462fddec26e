package report

import (
	"regexp"
	"strings"

	"example.com/refleet/tasks/evidence"
)

// labels has the contract's codes in a word or a few. faults, reasons and waits have those that need more. A test fails
// for a code of package evidence that is in none of them.
var labels = map[string]phrase{
	"queued":               {"Queued", "排队中"},
	"running":              {"Running", "运行中"},
	"collected":            {"Collected", "已收集"},
	"needs_reconciliation": {"In doubt", "待对账"},
	"failed":               {"Failed", "失败"},
	"cancelled":            {"Cancelled", "已取消"},
	"degraded":             {"Degraded", "有缺失"},
	"final":                {"Final", "已定稿"},

	"restore":    {"Restore", "还原"},
	"create":     {"Create", "创作"},
	"modify":     {"Modify", "改造"},
	"appearance": {"Appearance", "外观"},
	"assembly":   {"Assembly", "装配"},
	"functional": {"Functional", "功能"},
	"identify":   {"Identify", "识别型号"},
	"teardown":   {"Teardown", "拆解"},
	"similar":    {"Similar", "相似产品"},

	"search":    {"Searches", "搜索"},
	"page":      {"Pages", "页面"},
	"image":     {"Images", "图片"},
	"received":  {"Received, and billed", "已收到，已计费"},
	"rejected":  {"Not served", "未受理"},
	"unknown":   {"May have been billed", "可能已计费"},
	"unsettled": {"Sent, with no answer yet", "已发出，尚无结果"},

	// These stand beside a verdict's code. Its sentence is never reworded.
	"closest":        {"The agent's choice", "智能体选定的型号"},
	"ratio_mismatch": {"Not the photo's proportions", "与照片比例不符"},
	"borrowed":       {"An idea was taken from it", "有所借鉴"},
	"not_copied":     {"Nothing was taken from it", "未作借鉴"},
	"excluded":       {"Set aside", "不予采用"},

	"width":   {"width", "宽"},
	"depth":   {"depth", "深"},
	"height":  {"height", "高"},
	"product": {"Of the product", "产品本身"},
	"package": {"Of the package", "包装的数据"},
	"part":    {"Of a part", "部件的数据"},

	"no_dimensions":  {"the agent gave no size", "智能体没有给出尺寸"},
	"no_measurement": {"there is no measured photo", "没有测量过的照片"},
	"angled_view":    {"the agent says that the photo is not straight on", "智能体认为照片并非正对拍摄"},

	"busy_background": {"the background is not one colour", "背景不是纯色"},
	"no_subject":      {"nothing stands out from the background", "没有找到主体"},
	"png_too_large":   {"the PNG is too large", "PNG 过大"},
	"png_truncated":   {"the PNG is cut off", "PNG 不完整"},
	"png_corrupt":     {"the PNG is corrupt", "PNG 已损坏"},
}

// label returns a code in words, or as it is if it has none.
func (l language) label(code string) string {
	if words, ok := labels[code]; ok {
		return l.say(words)
	}
	return code
}

// bracketedCode finds a code at the end of one of a document's fixed sentences: "Ratio not checked (no_dimensions)".
var bracketedCode = regexp.MustCompile(`[(（]([A-Za-z]+_\w+)[)）]$`)

// gloss returns plain words for the code that a sentence ends in, or "".
func (l language) gloss(sentence string) string {
	match := bracketedCode.FindStringSubmatch(sentence)
	if match == nil {
		return ""
	}
	if fault, ok := faults[evidence.Code(match[1])]; ok {
		return l.say(fault.what)
	}
	return capital(l.say(labels[match[1]]))
}

// capital makes the start of a sentence of a fragment.
func capital(text string) string {
	if text != "" && 'a' <= text[0] && text[0] <= 'z' {
		return strings.ToUpper(text[:1]) + text[1:]
	}
	return text
}

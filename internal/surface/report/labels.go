package report

// labels has each code of the contract that a page puts into words: the code, in English, in Chinese. Verdicts are
// not among them, since a verdict is never reworded.
var labels = [...][3]string{
	{"queued", "Queued", "排队中"},
	{"running", "Running", "运行中"},
	{"collected", "Collected", "已收集"},
	{"needs_reconciliation", "In doubt", "待对账"},
	{"failed", "Failed", "失败"},
	{"cancelled", "Cancelled", "已取消"},
	{"degraded", "Degraded", "有搜索失败"},
	{"final", "Final", "已定稿"},

	{"restore", "Restore", "还原"},
	{"create", "Create", "创作"},
	{"modify", "Modify", "改造"},
	{"appearance", "Appearance", "外观"},
	{"assembly", "Assembly", "装配"},
	{"functional", "Functional", "功能"},
	{"identify", "Identify", "识别型号"},
	{"teardown", "Teardown", "拆解"},
	{"similar", "Similar", "相似产品"},

	{"search", "Searches", "搜索"},
	{"page", "Pages", "页面"},
	{"image", "Images", "图片"},
	{"received", "Received", "已收到"},
	{"rejected", "Not served", "未受理"},
	{"unknown", "May have been billed", "可能已计费"},

	{"1h", "Last hour", "最近 1 小时"},
	{"24h", "Last 24 hours", "最近 24 小时"},
	{"7d", "Last 7 days", "最近 7 天"},

	{"timeout", "it timed out", "超时"},
	{"http_status", "the site answered with an error", "网站返回了错误状态"},
	{"too_large", "it is too large", "内容过大"},
	{"blocked_address", "its address is not allowed", "地址不允许访问"},
	{"dns", "its name did not resolve", "域名无法解析"},
	{"tls", "its TLS could not be trusted", "TLS 验证失败"},
	{"transport", "the connection failed", "连接失败"},
	{"redirect", "its redirects could not be followed", "无法跟随重定向"},
	{"unsupported_type", "its type is not supported", "内容类型不受支持"},
	{"unknown_encoding", "its encoding is unknown", "编码未知"},
	{"not_found", "the page is gone", "页面已不存在"},
	{"wall", "a login, consent or country page stands before it", "需要先登录、同意条款或选择地区"},
	{"no_text", "it has no text", "没有正文"},
	{"challenge", "a bot wall is in the way", "遇到人机验证"},
	{"robots", "the site's robots.txt does not allow it", "网站的 robots.txt 不允许读取"},
	{"not_image", "it is not an image", "不是图片"},
	{"needs_converter", "it needs a converter", "需要转换程序"},
	{"too_small", "it is too small", "尺寸过小"},
	{"convert_failed", "it could not be converted", "转换失败"},

	{"busy_background", "the background is not one colour", "背景不是纯色"},
	{"no_subject", "nothing stands out from the background", "没有找到主体"},
	{"png_too_large", "the PNG is too large", "PNG 过大"},
	{"png_truncated", "the PNG is cut off", "PNG 不完整"},
	{"png_corrupt", "the PNG is corrupt", "PNG 已损坏"},

	{"VALIDATION", "That cannot be done as asked", "请求有误"},
	{"NOT_FOUND", "Not found", "没有找到"},
	{"REFERENCE_WEB_RECONCILIATION_REQUIRED", "This job needs an operator", "此任务需要人工对账"},
	{"REFERENCE_HOST", "Redis or the store cannot be used", "Redis 或存储不可用"},
	{"INTERNAL", "A fault of Refleet", "Refleet 内部故障"},
}

// label returns a code in words, or as it is if it has none.
func (l language) label(code string) string {
	for _, entry := range labels {
		if entry[0] == code {
			return l.pick(entry[1], entry[2])
		}
	}
	return code
}

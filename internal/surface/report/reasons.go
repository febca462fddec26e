package report

import (
	"net/http"
	"strconv"

	"example.com/refleet/tasks/evidence"
)

// miss words why a page or a picture was not read, and what to do about it.
type miss struct{ what, next phrase }

var (
	mayPass   = phrase{"This may pass: a retry reads it again.", "这可能只是暂时的，重试会重新读取。"}
	willStay  = phrase{"A retry will not help: use another source.", "重试无济于事，请改用其他来源。"}
	keptOut   = phrase{"Open it in your own browser, or use another source.", "请用浏览器自行打开，或改用其他来源。"}
	checkLink = phrase{"Check the address. If it is right, a retry reads it again.", "请核对地址。如果无误，重试会重新读取。"}
)

var reasons = map[evidence.Reason]miss{
	evidence.ReasonTimeout:     {phrase{"the site took too long to answer", "网站响应超时"}, mayPass},
	evidence.ReasonRoundBudget: {phrase{"the site was much slower than the others, and the job went on without it", "网站明显慢于其他网站，任务没有继续等待"}, mayPass},
	evidence.ReasonTransport:   {phrase{"the connection to the site failed", "与网站的连接失败"}, mayPass},
	evidence.ReasonHTTPStatus:  {phrase{"the site answered with an error", "网站返回了错误"}, checkLink},
	evidence.ReasonDNS:         {phrase{"no site was found at this address", "找不到这个网站"}, checkLink},
	evidence.ReasonTLS:         {phrase{"a secure connection to the site could not be made or trusted", "无法与网站建立可信的安全连接"}, willStay},
	evidence.ReasonRedirect:    {phrase{"the site sent Refleet round in circles, or to a bad address", "网站反复跳转，或跳转到了无效地址"}, keptOut},
	evidence.ReasonChallenge:   {phrase{"the site asks for proof that a person is visiting", "网站要求人机验证"}, keptOut},
	evidence.ReasonWall:        {phrase{"the site first asks for a login, consent or a country", "需要先登录、同意条款或选择地区"}, keptOut},
	evidence.ReasonRobots:      {phrase{"the site asks programs not to read it (robots.txt)", "网站的 robots.txt 不允许程序读取"}, keptOut},
	evidence.ReasonNotFound:    {phrase{"the page is gone", "页面已不存在"}, willStay},
	evidence.ReasonBlockedAddress: {
		phrase{"its address is private, or of a kind that Refleet does not visit", "地址属于内网，或是 Refleet 不访问的类型"},
		phrase{"An operator can allow a private network with REFLEET_ALLOW_NETWORKS.", "运维人员可以用 REFLEET_ALLOW_NETWORKS 放行内网地址。"},
	},
	evidence.ReasonTooLarge:        {phrase{"the file is too large", "文件过大"}, willStay},
	evidence.ReasonUnsupportedType: {phrase{"it is a kind of file that Refleet does not read", "Refleet 不支持这种文件"}, willStay},
	evidence.ReasonUnknownEncoding: {phrase{"it is packed or encoded in a way that Refleet does not know", "Refleet 无法识别它的压缩或编码方式"}, willStay},
	evidence.ReasonNoText:          {phrase{"it has no text that can be read", "没有可读取的文字"}, keptOut},
	evidence.ReasonNotImage:        {phrase{"the site sent something other than a picture", "网站返回的不是图片"}, willStay},
	evidence.ReasonTooSmall:        {phrase{"the picture is too small to be of use", "图片太小，无法使用"}, willStay},
	evidence.ReasonConvertFailed:   {phrase{"the picture is damaged, or could not be converted", "图片已损坏或无法转换"}, willStay},
	evidence.ReasonNeedsConverter: {
		phrase{"the picture needs converting, which is turned off", "图片需要转换，但转换功能已关闭"},
		phrase{"An operator can unset ABELIEN_REFERENCE_IMAGE_CONVERTER, and then retry.", "运维人员可以取消 ABELIEN_REFERENCE_IMAGE_CONVERTER 设置后重试。"},
	},
}

// answerOf words an HTTP status, a site's or the search provider's.
func answerOf(status int) miss {
	switch status {
	case http.StatusUnauthorized, http.StatusProxyAuthRequired:
		return miss{phrase{"the server asks who is calling", "服务器要求验证身份"}, keptOut}
	case http.StatusPaymentRequired:
		return miss{phrase{"the server asks for payment", "服务器要求付费"}, keptOut}
	case http.StatusForbidden:
		return miss{phrase{"the server refused to let Refleet in", "服务器拒绝 Refleet 访问"}, keptOut}
	case http.StatusNotFound:
		return miss{phrase{"there is nothing at this address", "这个地址下没有内容"}, willStay}
	case http.StatusGone:
		return miss{phrase{"it has been taken down for good", "内容已被永久移除"}, willStay}
	case http.StatusTooManyRequests:
		return miss{phrase{"the server asked for fewer requests", "服务器要求降低访问频率"}, mayPass}
	case http.StatusUnavailableForLegalReasons:
		return miss{phrase{"it is withheld for legal reasons", "内容因法律原因不予提供"}, willStay}
	case http.StatusServiceUnavailable:
		return miss{phrase{"the server is overloaded, or down for maintenance", "服务器过载或正在维护"}, mayPass}
	case http.StatusRequestTimeout, http.StatusBadGateway, http.StatusGatewayTimeout:
		return miss{phrase{"the request did not get through to the server", "请求未能到达服务器"}, mayPass}
	}
	switch status / 100 {
	case 3:
		return miss{phrase{"the server pointed somewhere else", "服务器指向了别的地址"}, keptOut}
	case 4:
		return miss{phrase{"the server would not take the request", "服务器不接受这个请求"}, keptOut}
	case 5:
		return miss{phrase{"the server had a fault of its own", "服务器自身出现故障"}, mayPass}
	default:
		return miss{phrase{"the server gave an unusual answer", "服务器的响应不正常"}, keptOut}
	}
}

func (l language) missedPage(page evidence.Page) explanation {
	return l.missed(evidence.OrZero(page.Reason), page.HTTPStatus, page.Transient)
}

func (l language) missedPicture(image evidence.Image) explanation {
	return l.missed(evidence.OrZero(image.Reason), image.HTTPStatus, image.Transient)
}

// missed explains a page or a picture that was not read. status is 0 if the record has none.
func (l language) missed(reason evidence.Reason, status int, transient bool) explanation {
	known, ok := reasons[reason]
	code := string(reason)
	switch {
	case reason == evidence.ReasonHTTPStatus && status != 0:
		known, code = answerOf(status), withStatus(code, status)
	case !ok:
		known = miss{phrase{"this release does not know the reason", "当前版本无法识别其原因"}, keptOut}
	}
	if transient {
		known.next = mayPass
	}
	return explanation{What: l.say(known.what), Cost: l.pick("Reading costs nothing.", "读取不产生费用。"), Next: l.say(known.next), Code: code}
}

func withStatus(code string, status int) string { return code + " · HTTP " + strconv.Itoa(status) }

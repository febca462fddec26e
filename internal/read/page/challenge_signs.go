package page

import (
	"regexp"
	"sync"
)

// wallMarkers occur in the markup of a vendor's wall, and not in what that vendor adds to the pages that it lets through.
var wallMarkers = []string{
	"_cf_chl_opt", "cf-browser-verification", "cf_captcha_kind", `data-translate="block_headline"`, // Cloudflare
	"captcha-delivery.com/captcha", "captcha-delivery.com/c.js", "captcha-delivery.com/i.js", // DataDome
	`id="px-captcha"`, "captcha.px-cdn.net", // HUMAN
	"_Incapsula_Resource?CWUDNSAI", "distil_r_captcha", // Imperva
	"sec-if-cpt-container", "errors&#46;edgesuite&#46;net", "bm-verify=", // Akamai
	"window.gokuProps",                                    // AWS WAF
	"/errors/validateCaptcha",                             // Amazon
	"sucuri_cloudproxy_js",                                // Sucuri
	"ddos-guard/js-challenge",                             // DDoS-Guard
	"/.well-known/sgcaptcha",                              // SiteGround
	`id="anubis_challenge"`,                               // Anubis
	"/checkcaptcha?",                                      // Yandex
	"_____tmd_____/punish", "aliyun_waf_aa", "acw_sc__v2", // Alibaba
	"__jsl_clearance",    // Jiasule
	"secitptpage/verify", // WeChat
}

// captchaWidgets also guard the forms of ordinary pages, so they count only on a page with nothing else.
var captchaWidgets = []string{`"g-recaptcha"`, `"h-captcha"`, `"cf-turnstile"`, "geetest_holder", "nc_1_wrapper", "TCaptcha.js"}

// wallTitles are whole titles, in lower case, that only walls have.
var wallTitles = []string{
	"just a moment", "one moment, please", "attention required", "checking your browser", "vercel security checkpoint",
	"client challenge", "robot check", "robot or human", "verify you are human", "pardon our interruption",
	"access to this page has been denied", "captcha interception", "un instant", "nur einen moment", "один момент",
	"请稍候", "請稍候", "百度安全验证", "滑动验证页面", "验证码拦截", "验证中心", "京东验证", "waf拦截页面",
}

// topicTitles could also head an article, so they count only on a page with nothing else.
var topicTitles = []string{
	"captcha", "security check", "security checkpoint", "security verification", "human verification", "bot verification",
	"security measure", "verification required", "are you a robot", "are you a human", "are you human", "вы не робот",
	"环境异常", "安全验证", "安全驗證", "人机验证", "访问验证", "滑动验证", "验证码", "安全检查", "安全检测",
}

// wallTopics are what the title of an article about walls names.
var wallTopics = []string{"captcha", "javascript", "bot", "human", "verif", "cloudflare", "验证", "异常"}

// question matches a title that promises an explanation.
var question = sync.OnceValue(func() *regexp.Regexp {
	return regexp.MustCompile(`(^|[:?] )(how (to|do|does|\S+ works?)|what (is|are)|why (do|does|is|are))\b|怎么|如何|是什么|为什么`)
})

// reporting marks where a sentence begins to tell what something else says.
var reporting = []string{`"`, "“", "„", "«", "「", "‘", " ask", " says ", " saying ", "such as ", "提示", "显示"}

// wallPhrases are what walls say to their reader, in lower case.
var wallPhrases = []string{
	"you are human", "you are a human", "you're human", "you're a human", "are you a robot", "are you a human",
	"re not a robot", "re not a bot", "think you were a bot",
	"checking your browser", "verifying your browser", "checking if the site connection is secure",
	"review the security of your connection", "performing security verification", "request is being verified",
	"complete the security check", "complete the captcha", "solve the captcha", "completing the action below",
	"complete the challenge", "verify your identity to continue", "unusual traffic from your", "unusual activity from your",
	"slide to verify", "you have been blocked", "you've been blocked", "you are using automation tools",
	"ddos protection by", "incapsula incident id", "sucuri website firewall", "the requested url was rejected",
	"your support id is", "verify yourself to continue", "please verify yourself", "we verify your browser",
	"verifying your connection", "connection needs to be verified", "do a quick security check",
	"security service to protect itself", "reference #18.",
	"kein roboter", "ein mensch sind", "pas un robot", "vous êtes humain", "vous êtes un humain", "no eres un robot",
	"eres humano", "es un ser humano", "não é um robô", "non sei un robot", "вы не робот", "ロボットではありません",
	"人間であることを確認", "로봇이 아닙니다",
	"当前环境异常", "完成验证后", "请完成安全验证", "请完成验证", "请完成下方验证", "请进行验证",
	"异常访问请求", "有异常请求", "您是合法用户", "ip存在风险", "访问过于频繁", "网络环境存在异常", "确认您是真人", "验证您是真人", "正在验证您",
	"正在检查您的浏览器", "請完成驗證", "驗證您是人類",
}

// A sentence that names theVisit and one of the refusals is a firewall's.
var (
	theVisit = []string{"your request", "your ip ", "your access", "您的访问", "您的请求", "您的ip", "您当前访问", "当前访问", "次访问", "次请求"}
	refusals = []string{"been blocked", "was blocked", "is blocked", "been banned", "拦截", "阻断", "被拒绝", "已中断", "存在异常", "安全风险"}
)

// prompts are demands that a login form or a manual also makes.
var prompts = []string{
	"m not a robot", "characters you see", "press & hold", "请输入验证码", "拖动滑块", "拖动下方滑块", "按住滑块", "滑动验证",
}

// smallPrint is what walls say around their demands. It counts only beside one.
var smallPrint = []string{
	"ray id", "reference id", "incident id", "why did this happen", "automated", "automatically detects", "captcha will",
	"network policy", "network security", "blocked by mistake", "user-agent", "running a script", "verification page",
	"请求id", "自动程序", "协助验证",
}

// visitWords are in nearly every full sentence of a wall or a footer, and in few that describe a thing.
var visitWords = []string{
	"you", "please", "we ", "we'", " us ", "our ", "site", "page", "browser", "request", "access", "secur", "verif", "captcha",
	"robot", " bot", "human", "cookie", "javascript", "few seconds", "rights reserved", "©", "copyright",
	"application", "continue", "reload", "refresh", "try again", "enable", "script", "error", "service", "traffic", "block",
	"您", "你", "请", "請", "验证", "驗證", "访问", "浏览器", "页面", "网站", "网络", "版权",
	" sie ", " ihr", "seite", "vous", "votre", "navegador", "página", "сайт", "браузер", "ブラウザ", "サイト", "브라우저",
}

var scriptNames = []string{"javascript", "enable js"}

// scriptVerbs make a sentence about JavaScript a notice that it is needed.
var scriptVerbs = []string{
	"enable", "disabled", "turn on", "javascript on and", "turned off", "require", "need javascript", "needs javascript",
	"is needed", "need to", "activate", "not available", "not support", "n't support",
	"aktivier", "activer", "activez", "activa", "habilit", "ative o ", "abilita", "включит",
	"启用", "开启", "打开", "禁用", "需要", "不支持", "啟用", "開啟", "有効", "활성화",
}

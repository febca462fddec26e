package extract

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
	"请稍候", "請稍候", "百度安全验证", "滑动验证页面", "验证码拦截", "验证中心", "京东验证",
}

// topicTitles could also head an article, so they count only on a page with nothing else.
var topicTitles = []string{
	"captcha", "security check", "security checkpoint", "security verification", "human verification", "bot verification",
	"verification required", "are you a robot", "are you a human", "are you human", "вы не робот",
	"环境异常", "安全验证", "安全驗證", "人机验证", "访问验证", "滑动验证", "验证码", "安全检查", "安全检测",
}

// reporting marks where a sentence begins to tell what something else says.
var reporting = []string{`"`, "“", "„", "«", "「", "‘", " ask", " says ", " saying ", "such as ", "提示", "显示"}

// wallPhrases are what walls say to their reader, in lower case.
var wallPhrases = []string{
	"you are human", "you are a human", "you're human", "you're a human", "are you a robot", "are you a human",
	"are not a robot", "re not a robot", "m not a robot", "are not a bot", "re not a bot", "think you were a bot",
	"checking your browser", "verifying your browser", "checking if the site connection is secure",
	"review the security of your connection", "performing security verification", "request is being verified",
	"complete the security check", "complete the captcha", "solve the captcha", "completing the action below",
	"complete the challenge", "verify your identity to continue", "unusual traffic from your", "unusual activity from your",
	"characters you see", "press & hold", "slide to verify", "you have been blocked", "you are using automation tools",
	"ddos protection by", "incapsula incident id", "sucuri website firewall", "the requested url was rejected",
	"your support id is",
	"kein roboter", "ein mensch sind", "pas un robot", "vous êtes humain", "vous êtes un humain", "no eres un robot",
	"eres humano", "es un ser humano", "não é um robô", "non sei un robot", "вы не робот", "ロボットではありません",
	"人間であることを確認", "로봇이 아닙니다",
	"当前环境异常", "完成验证后", "请完成安全验证", "请完成验证", "请完成下方验证", "请进行验证", "请输入验证码", "拖动滑块",
	"拖动下方滑块", "按住滑块", "滑动验证", "访问过于频繁", "网络环境存在异常", "确认您是真人", "验证您是真人", "正在验证您",
	"正在检查您的浏览器", "請完成驗證", "驗證您是人類",
}

// scriptVerbs make a sentence about JavaScript a notice that it is needed.
var scriptVerbs = []string{
	"enable", "disabled", "turn on", "turned off", "require", "need", "activate", "not available", "not support", "n't support",
	"aktivier", "activer", "activez", "activa", "habilit", "ative", "abilita", "включит",
	"启用", "开启", "打开", "禁用", "需要", "不支持", "啟用", "開啟", "有効", "활성화",
}

package search

import (
	"testing"

	"github.com/stretchr/testify/assert"

	"example.com/refleet/tasks/evidence"
)

func TestBraveIsGivenTheLanguageOfTheQuerysScript(t *testing.T) {
	t.Parallel()
	for query, language := range map[string]string{
		"Halo speaker dimensions": "", "Lautsprecher Größe": "", "10 µF 8 Ω driver": "", "Halo ・ Pro ー ١٢": "",
		"Halo Pro 2 portable speaker 尺寸": "zh-hans", "蓝牙音箱 规格": "zh-hans", "镕 蓝牙": "zh-hans",
		"藍牙喇叭 規格": "zh-hant", "スピーカー 寸法": "jp", "寸法と重量": "jp", "ｽﾋﾟｰｶｰ": "jp", "스피커 크기": "ko",
		"колонка размеры": "ru", "РОЗМІРИ колонки": "uk", "димензије звучника": "sr",
		"أبعاد السماعة": "ar", "ขนาด ลำโพง": "th", "स्पीकर का आकार": "hi",
	} {
		assert.Equal(t, language, braveLanguage(query), query)
	}
	assert.NotContains(t, string(braveRequest(evidence.Query{Query: "Halo"}).body), "search_lang")
}

package urlpolicy

import (
	"slices"
	"strings"
)

// trackers are the parameters that advertisers, mailers and shops add to say how a visitor came. A name that some site might use
// to choose a page, such as ref, id or source, is not among them.
var (
	trackers = []string{
		"gclid", "gclsrc", "gbraid", "wbraid", "dclid", "gad_source", "gad_campaignid", "srsltid", "_ga", "_gl", // Google
		"fbclid", "igshid", "igsh", "msclkid", "yclid", "ysclid", "ttclid", "twclid", "li_fat_id", "epik", "bd_vid", // other advertisers
		"mc_cid", "mc_eid", "_hsenc", "_hsmi", "mkt_tok", "_kx", "vero_id", "s_kwcid", "ef_id", // mailers and analytics
		"irclickid", "irgwc", "cjevent", "awc", "ranmid", "raneaid", "ransiteid", "ascsubtag", // affiliates
		"spm", "scm", "pvid", "ali_refid", "ali_trackid", "ref_", "_trksid", "_trkparms", "_pos", "_psq", "_ss", // shops
	}
	trackerPrefixes = []string{"utm_", "mtm_", "pk_campaign", "pk_kwd", "pk_source", "pk_medium", "hsa_", "pd_rd_", "pf_rd_"}
)

// Untracked returns a URL, which has no fragment, without its tracking parameters. The others keep their order and spelling.
func Untracked(address string) string {
	page, query, _ := strings.Cut(address, "?")
	if query == "" {
		return address
	}
	parameters := strings.Split(query, "&")
	all := len(parameters)
	switch parameters = slices.DeleteFunc(parameters, isTracker); {
	case len(parameters) == all:
		return address
	case strings.Join(parameters, "") == "":
		return page
	}
	return page + "?" + strings.Join(parameters, "&")
}

func isTracker(parameter string) bool {
	name, _, _ := strings.Cut(parameter, "=")
	name = strings.ToLower(name)
	return slices.Contains(trackers, name) || slices.ContainsFunc(trackerPrefixes, func(prefix string) bool { return strings.HasPrefix(name, prefix) })
}

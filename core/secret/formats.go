package secret

// A format is a vendor's token: a fixed prefix, then at least min characters.
type format struct {
	prefix string
	min    int
	body   func(byte) bool
}

// formats is sorted by first byte, which formatsFor relies on.
var formats = [...]format{
	{"A3-", 32, isWord},             // 1Password secret key
	{"ABSK", 100, isBase64},         // Amazon Bedrock
	{"AGE-SECRET-KEY-", 50, isWord}, // age
	{"AIza", 30, isWord},            // Google API key
	{"AKCp", 60, isAlnum},           // Artifactory
	{"AKIA", 16, isUpperOrDigit},    // AWS access key id
	{"ASIA", 16, isUpperOrDigit},    // AWS temporary key id
	{"ATATT3", 40, isToken68},       // Atlassian
	{"ATBB", 24, isAlnum},           // Bitbucket
	{"CLOJARS_", 60, isAlnum},       // Clojars
	{"EAA", 56, isWord},             // Meta and Square
	{"GOCSPX-", 20, isWord},         // Google OAuth client secret
	{"GR1348941", 20, isWord},       // GitLab runner
	{"LTAI", 16, isAlnum},           // Alibaba Cloud
	{"NRII-", 32, isWord},           // New Relic
	{"NRAK-", 27, isAlnum},          // New Relic
	{"PMAK-", 50, isWord},           // Postman
	{"SG.", 60, isDotted},           // SendGrid
	{"cfut_", 40, isAlnum},          // Cloudflare
	{"dapi", 32, isHex},             // Databricks
	{"dckr_pat_", 20, isWord},       // Docker Hub
	{"doo_v1_", 64, isHex},          // DigitalOcean
	{"dop_v1_", 64, isHex},
	{"dor_v1_", 64, isHex},
	{"discord.com/api/webhooks/", 60, isToken68}, // Discord webhook
	{"dp.", 40, isDotted},                        // Doppler
	{"figd_", 36, isWord},                        // Figma
	{"fo1_", 40, isWord},                         // Fly.io
	{"gho_", 16, isDotted},                       // GitHub
	{"ghp_", 16, isWord},
	{"ghr_", 16, isWord},
	{"ghs_", 16, isDotted},
	{"ghu_", 16, isWord},
	{"github_pat_", 16, isWord},
	{"glc_", 32, isBase64}, // Grafana Cloud
	{"gldt-", 20, isWord},  // GitLab
	{"glpat-", 20, isDotted},
	{"glptt-", 20, isWord},
	{"glrt-", 20, isDotted},
	{"glsa_", 32, isWord},               // Grafana
	{"gsk_", 48, isAlnum},               // Groq
	{"hf_", 30, isAlnum},                // Hugging Face
	{"hooks.slack.com/", 30, isToken68}, // Slack webhook
	{"hvb.", 24, isWord},                // Vault
	{"hvs.", 24, isWord},
	{"lin_api_", 32, isAlnum},  // Linear
	{"lsv2_", 32, isWord},      // LangSmith
	{"nfp_", 32, isAlnum},      // Netlify
	{"npm_", 32, isAlnum},      // npm
	{"ntn_", 40, isAlnum},      // Notion
	{"ops_eyJ", 40, isToken68}, // 1Password service account
	{"p8e-", 32, isAlnum},      // Adobe
	{"pk_live_", 16, isAlnum},  // Stripe
	{"pk_test_", 16, isAlnum},
	{"pk_", 16, isAlnum},
	{"pplx-", 40, isAlnum},    // Perplexity
	{"pscale_", 32, isDotted}, // PlanetScale
	{"pul-", 40, isHex},       // Pulumi
	{"pypi-AgE", 40, isWord},  // PyPI
	{"r8_", 32, isAlnum},      // Replicate
	{"rk_live_", 16, isAlnum}, // Stripe
	{"rk_test_", 16, isAlnum},
	{"rk_", 16, isAlnum},
	{"rubygems_", 48, isHex},   // RubyGems
	{"sb_secret_", 20, isWord}, // Supabase
	{"sbp_", 40, isHex},
	{"sgp_", 40, isWord},  // Sourcegraph
	{"shpat_", 32, isHex}, // Shopify
	{"shpca_", 32, isHex},
	{"shppa_", 32, isHex},
	{"shpss_", 32, isHex},
	{"sk-ant-", 20, isWord},   // Anthropic
	{"sk-proj-", 20, isWord},  // OpenAI
	{"sk-", 20, isWord},       // and many who copy it
	{"sk_live_", 16, isAlnum}, // Stripe
	{"sk_test_", 16, isAlnum},
	{"sk_", 16, isAlnum},
	{"sntrys_", 40, isToken68}, // Sentry
	{"sntryu_", 64, isHex},
	{"sq0atp-", 22, isWord}, // Square
	{"sq0csp-", 40, isWord},
	{"sqa_", 40, isHex}, // SonarQube
	{"sqp_", 40, isHex},
	{"squ_", 40, isHex},
	{"tskey-", 24, isWord},   // Tailscale
	{"whsec_", 24, isBase64}, // Stripe and Svix webhooks
	{"xai-", 60, isAlnum},    // xAI
	{"xapp-", 20, isWord},    // Slack
	{"xkeysib-", 64, isWord}, // Brevo
	{"xoxa-", 10, isWord},    // Slack
	{"xoxb-", 10, isWord},
	{"xoxc-", 10, isWord},
	{"xoxe-", 10, isWord},
	{"xoxp-", 10, isWord},
	{"xoxr-", 10, isWord},
	{"xoxs-", 10, isWord},
	{"xprv", 100, isAlnum},  // BIP-32 extended private key
	{"ya29.", 20, isDotted}, // Google OAuth access token
}

package secret

// A format is a vendor's token: a fixed prefix, then at least min characters.
type format struct {
	prefix string
	min    int
	body   func(byte) bool
}

// formats is sorted, which formatsFor relies on.
var formats = [...]format{
	{"A3-", 32, isWord},                             // 1Password secret key
	{"ABSK", 100, isBase64},                         // Amazon Bedrock
	{"AGE-SECRET-KEY-", 50, isWord},                 // age
	{"AIza", 30, isWord},                            // Google API key
	{"AKCp", 60, isAlnum},                           // Artifactory
	{"AKIA", 16, isUpperOrDigit},                    // AWS access key id
	{"ASIA", 16, isUpperOrDigit},                    // AWS temporary key id
	{"ATATT3", 40, isToken68},                       // Atlassian
	{"ATBB", 24, isAlnum},                           // Bitbucket
	{"BBDC-", 40, isBase64},                         // Bitbucket
	{"CLOJARS_", 60, isAlnum},                       // Clojars
	{"EAA", 56, isWord},                             // Meta and Square
	{"GOCSPX-", 20, isWord},                         // Google OAuth client secret
	{"GR1348941", 20, isWord},                       // GitLab runner
	{"HRKU-", 36, isWord},                           // Heroku
	{"LTAI", 16, isAlnum},                           // Alibaba Cloud
	{"NRAK-", 27, isAlnum},                          // New Relic
	{"NRII-", 32, isWord},                           // New Relic
	{"PMAK-", 50, isWord},                           // Postman
	{"PMAT-", 26, isAlnum},                          // Postman
	{"SG.", 60, isDotted},                           // SendGrid
	{"SWMKEY-", 40, isToken68},                      // Docker Swarm
	{"SWMTKN-", 40, isWord},                         // Docker Swarm
	{"bedrock-api-key-", 30, isToken68},             // Amazon Bedrock
	{"cfat_", 40, isAlnum},                          // Cloudflare
	{"cfk_", 40, isAlnum},                           // Cloudflare
	{"cfut_", 40, isAlnum},                          // Cloudflare
	{"cmVmdGtu", 56, isAlnum},                       // Artifactory
	{"dapi", 32, isHex},                             // Databricks
	{"dckr_oat_", 20, isWord},                       // Docker Hub
	{"dckr_pat_", 20, isWord},                       // Docker Hub
	{"discord.com/api/webhooks/", 60, isToken68},    // Discord webhook
	{"discordapp.com/api/webhooks/", 60, isToken68}, // Discord webhook
	{"doo_v1_", 64, isHex},                          // DigitalOcean
	{"dop_v1_", 64, isHex},                          // DigitalOcean
	{"dor_v1_", 64, isHex},                          // DigitalOcean
	{"dp.", 40, isDotted},                           // Doppler
	{"dt0c01.", 80, isDotted},                       // Dynatrace
	{"eyJrIjoi", 40, isBase64},                      // Grafana
	{"figd_", 36, isWord},                           // Figma
	{"fo1_", 40, isWord},                            // Fly.io
	{"gho_", 16, isDotted},                          // GitHub
	{"ghp_", 16, isWord},                            // GitHub
	{"ghr_", 16, isWord},                            // GitHub
	{"ghs_", 16, isDotted},                          // GitHub
	{"ghu_", 16, isWord},                            // GitHub
	{"github_pat_", 16, isWord},                     // GitHub
	{"glagent-", 20, isWord},                        // GitLab
	{"glc_", 32, isBase64},                          // Grafana Cloud
	{"glcbt-", 20, isWord},                          // GitLab
	{"gldt-", 20, isWord},                           // GitLab
	{"glffct-", 20, isWord},                         // GitLab
	{"glft-", 20, isWord},                           // GitLab
	{"glimt-", 20, isWord},                          // GitLab
	{"gloas-", 20, isWord},                          // GitLab
	{"glpat-", 20, isDotted},                        // GitLab
	{"glptt-", 20, isWord},                          // GitLab
	{"glrt-", 20, isDotted},                         // GitLab
	{"glrtr-", 20, isDotted},                        // GitLab
	{"glsa_", 32, isWord},                           // Grafana
	{"glsoat-", 20, isWord},                         // GitLab
	{"glwt-", 20, isWord},                           // GitLab
	{"gsk_", 48, isAlnum},                           // Groq
	{"hf_", 30, isAlnum},                            // Hugging Face
	{"hooks.slack.com/", 30, isToken68},             // Slack webhook
	{"hvb.", 24, isWord},                            // Vault
	{"hvs.", 24, isWord},                            // Vault
	{"lin_api_", 32, isAlnum},                       // Linear
	{"llx-", 40, isWord},                            // LlamaCloud
	{"lsv2_", 32, isWord},                           // LangSmith
	{"nfp_", 32, isAlnum},                           // Netlify
	{"npm_", 32, isAlnum},                           // npm
	{"ntn_", 40, isAlnum},                           // Notion
	{"ops_eyJ", 40, isToken68},                      // 1Password service account
	{"oy2", 43, isAlnum},                            // NuGet
	{"p8e-", 32, isAlnum},                           // Adobe
	{"phs_", 40, isAlnum},                           // PostHog
	{"phx_", 40, isAlnum},                           // PostHog
	{"pk_", 16, isAlnum},                            // Stripe
	{"pk_live_", 16, isAlnum},                       // Stripe
	{"pk_test_", 16, isAlnum},                       // Stripe
	{"pplx-", 40, isAlnum},                          // Perplexity
	{"pscale_", 32, isDotted},                       // PlanetScale
	{"pul-", 40, isHex},                             // Pulumi
	{"pypi-AgE", 40, isWord},                        // PyPI
	{"r8_", 32, isAlnum},                            // Replicate
	{"rk_", 16, isAlnum},                            // Stripe
	{"rk_live_", 16, isAlnum},                       // Stripe
	{"rk_test_", 16, isAlnum},                       // Stripe
	{"rubygems_", 48, isHex},                        // RubyGems
	{"sb_secret_", 20, isWord},                      // Supabase
	{"sbp_", 40, isHex},                             // Supabase
	{"sgp_", 40, isWord},                            // Sourcegraph
	{"shpat_", 32, isHex},                           // Shopify
	{"shpca_", 32, isHex},                           // Shopify
	{"shppa_", 32, isHex},                           // Shopify
	{"shpss_", 32, isHex},                           // Shopify
	{"sk-", 20, isWord},                             // OpenAI, and many who copy it
	{"sk-ant-", 20, isWord},                         // Anthropic
	{"sk-proj-", 20, isWord},                        // OpenAI
	{"sk_", 16, isAlnum},                            // Stripe
	{"sk_live_", 16, isAlnum},                       // Stripe
	{"sk_test_", 16, isAlnum},                       // Stripe
	{"sl.", 120, isDotted},                          // Dropbox
	{"sntrys_", 40, isToken68},                      // Sentry
	{"sntryu_", 64, isHex},                          // Sentry
	{"sq0atp-", 22, isWord},                         // Square
	{"sq0csp-", 40, isWord},                         // Square
	{"sqa_", 40, isHex},                             // SonarQube
	{"sqp_", 40, isHex},                             // SonarQube
	{"squ_", 40, isHex},                             // SonarQube
	{"tgp_v1_", 40, isWord},                         // Together AI
	{"tskey-", 24, isWord},                          // Tailscale
	{"tvly-", 32, isWord},                           // Tavily
	{"vcp_", 40, isAlnum},                           // Vercel
	{"whsec_", 24, isBase64},                        // Stripe and Svix webhooks
	{"xai-", 60, isAlnum},                           // xAI
	{"xapp-", 20, isWord},                           // Slack
	{"xkeysib-", 64, isWord},                        // Brevo
	{"xoxa-", 10, isWord},                           // Slack
	{"xoxb-", 10, isWord},                           // Slack
	{"xoxc-", 10, isWord},                           // Slack
	{"xoxe-", 10, isWord},                           // Slack
	{"xoxp-", 10, isWord},                           // Slack
	{"xoxr-", 10, isWord},                           // Slack
	{"xoxs-", 10, isWord},                           // Slack
	{"xprv", 100, isAlnum},                          // BIP-32 extended private key
	{"ya29.", 20, isDotted},                         // Google OAuth access token
}

package secret

// A format is a vendor's token: a fixed prefix, then at least min characters.
type format struct {
	prefix string
	min    int
	body   func(byte) bool
}

// formats is sorted, which tokenAt relies on.
var formats = [...]format{
	{"A3-", 32, isWord},                                // 1Password secret key
	{"ABIA", 16, isUpperOrDigit},                       // AWS bearer token id
	{"ABSK", 100, isBase64},                            // Amazon Bedrock
	{"AGE-SECRET-KEY-", 50, isWord},                    // age
	{"AIza", 30, isWord},                               // Google API key
	{"AKCp", 60, isAlnum},                              // Artifactory
	{"AKIA", 16, isUpperOrDigit},                       // AWS access key id
	{"AQVN", 35, isWord},                               // Yandex Cloud
	{"ASIA", 16, isUpperOrDigit},                       // AWS temporary key id
	{"ATATT3", 40, isToken68},                          // Atlassian
	{"ATBB", 24, isAlnum},                              // Bitbucket
	{"BBDC-", 40, isBase64},                            // Bitbucket
	{"CCIPAT_", 40, isWord},                            // CircleCI
	{"CLOJARS_", 60, isAlnum},                          // Clojars
	{"EAA", 56, isWord},                                // Meta and Square
	{"EZAK", 54, isAlnum},                              // EasyPost
	{"FLWSECK", 32, isWord},                            // Flutterwave
	{"GOCSPX-", 20, isWord},                            // Google OAuth client secret
	{"GR1348941", 20, isWord},                          // GitLab runner
	{"HRKU-", 36, isWord},                              // Heroku
	{"LS0tLS1CRUdJTiBFQyBQUklWQVRF", 40, isBase64},     // PEM private key in base64: EC
	{"LS0tLS1CRUdJTiBPUEVOU1NI", 40, isBase64},         // PEM private key in base64: OpenSSH
	{"LS0tLS1CRUdJTiBQUklWQVRF", 40, isBase64},         // PEM private key in base64: PKCS #8
	{"LS0tLS1CRUdJTiBSU0EgUFJJVkFU", 40, isBase64},     // PEM private key in base64: RSA
	{"LTAI", 16, isAlnum},                              // Alibaba Cloud
	{"NRAA-", 27, isHex},                               // New Relic
	{"NRAK-", 27, isAlnum},                             // New Relic
	{"NRII-", 32, isWord},                              // New Relic
	{"NRIQ-", 32, isWord},                              // New Relic
	{"PMAK-", 50, isWord},                              // Postman
	{"PMAT-", 26, isAlnum},                             // Postman
	{"SG.", 60, isDotted},                              // SendGrid
	{"SK", 32, isHex},                                  // Twilio
	{"SWMKEY-", 40, isToken68},                         // Docker Swarm
	{"SWMTKN-", 40, isWord},                            // Docker Swarm
	{"aio_", 28, isAlnum},                              // Adafruit
	{"akab-", 32, isWord},                              // Akamai
	{"bedrock-api-key-", 30, isToken68},                // Amazon Bedrock
	{"bkua_", 40, isAlnum},                             // Buildkite
	{"cfat_", 40, isAlnum},                             // Cloudflare
	{"cfk_", 40, isAlnum},                              // Cloudflare
	{"cfut_", 40, isAlnum},                             // Cloudflare
	{"cmVmdGtu", 56, isAlnum},                          // Artifactory
	{"csk-", 40, isAlnum},                              // Cerebras
	{"dapi", 32, isHex},                                // Databricks
	{"dckr_oat_", 20, isWord},                          // Docker Hub
	{"dckr_pat_", 20, isWord},                          // Docker Hub
	{"discord.com/api/webhooks/", 60, isToken68},       // Discord webhook
	{"discordapp.com/api/webhooks/", 60, isToken68},    // Discord webhook
	{"dnkey-", 70, isWord},                             // Defined Networking
	{"doo_v1_", 64, isHex},                             // DigitalOcean
	{"dop_v1_", 64, isHex},                             // DigitalOcean
	{"dor_v1_", 64, isHex},                             // DigitalOcean
	{"dp.", 40, isDotted},                              // Doppler
	{"dt0c01.", 80, isDotted},                          // Dynatrace
	{"duffel_", 43, isWord},                            // Duffel
	{"eyJrIjoi", 40, isBase64},                         // Grafana
	{"figd_", 36, isWord},                              // Figma
	{"fm1r_", 100, isBase64},                           // Fly.io
	{"fm2_", 100, isBase64},                            // Fly.io
	{"fo1_", 40, isWord},                               // Fly.io
	{"gho_", 16, isDotted},                             // GitHub
	{"ghp_", 16, isWord},                               // GitHub
	{"ghr_", 16, isWord},                               // GitHub
	{"ghs_", 16, isDotted},                             // GitHub
	{"ghu_", 16, isWord},                               // GitHub
	{"github_pat_", 16, isWord},                        // GitHub
	{"glagent-", 20, isWord},                           // GitLab
	{"glc_", 32, isBase64},                             // Grafana Cloud
	{"glcbt-", 20, isWord},                             // GitLab
	{"gldt-", 20, isWord},                              // GitLab
	{"glffct-", 20, isWord},                            // GitLab
	{"glft-", 20, isWord},                              // GitLab
	{"glimt-", 20, isWord},                             // GitLab
	{"gloas-", 20, isWord},                             // GitLab
	{"glpat-", 20, isDotted},                           // GitLab
	{"glptt-", 20, isWord},                             // GitLab
	{"glrt-", 20, isDotted},                            // GitLab
	{"glrtr-", 20, isDotted},                           // GitLab
	{"glsa_", 32, isWord},                              // Grafana
	{"glsoat-", 20, isWord},                            // GitLab
	{"glwt-", 20, isWord},                              // GitLab
	{"gsk_", 48, isAlnum},                              // Groq
	{"hf_", 30, isAlnum},                               // Hugging Face
	{"hooks.slack.com/", 30, isToken68},                // Slack webhook
	{"hooks.zapier.com/hooks/", 16, isToken68},         // Zapier webhook
	{"hvb.", 24, isWord},                               // Vault
	{"hvr.", 24, isWord},                               // Vault
	{"hvs.", 24, isWord},                               // Vault
	{"lin_api_", 32, isAlnum},                          // Linear
	{"live_", 30, isWord},                              // Twitch, GoCardless and others
	{"llx-", 40, isWord},                               // LlamaCloud
	{"lsv2_", 32, isWord},                              // LangSmith
	{"nfp_", 32, isAlnum},                              // Netlify
	{"npm_", 32, isAlnum},                              // npm
	{"ntn_", 40, isAlnum},                              // Notion
	{"nvapi-", 60, isWord},                             // NVIDIA
	{"ops_eyJ", 40, isToken68},                         // 1Password service account
	{"outlook.office.com/webhook/", 60, isWebhookPath}, // Teams webhook
	{"oy2", 43, isAlnum},                               // NuGet
	{"p8e-", 32, isAlnum},                              // Adobe
	{"pat-eu1-", 36, isWord},                           // HubSpot
	{"pat-na1-", 36, isWord},                           // HubSpot
	{"pcsk_", 60, isWord},                              // Pinecone
	{"phs_", 40, isAlnum},                              // PostHog
	{"phx_", 40, isAlnum},                              // PostHog
	{"pk_", 16, isAlnum},                               // Stripe
	{"pk_live_", 16, isAlnum},                          // Stripe
	{"pk_test_", 16, isAlnum},                          // Stripe
	{"pplx-", 40, isAlnum},                             // Perplexity
	{"pscale_", 32, isDotted},                          // PlanetScale
	{"pul-", 40, isHex},                                // Pulumi
	{"pypi-AgE", 40, isWord},                           // PyPI
	{"r8_", 32, isAlnum},                               // Replicate
	{"rdme_", 70, isAlnum},                             // ReadMe
	{"rk_", 16, isAlnum},                               // Stripe
	{"rk_live_", 16, isAlnum},                          // Stripe
	{"rk_test_", 16, isAlnum},                          // Stripe
	{"rnd_", 28, isAlnum},                              // Render
	{"rubygems_", 48, isHex},                           // RubyGems
	{"sb_secret_", 20, isWord},                         // Supabase
	{"sbp_", 40, isHex},                                // Supabase
	{"sbp_v0_", 40, isHex},                             // Supabase
	{"sgp_", 40, isWord},                               // Sourcegraph
	{"shippo_", 45, isWord},                            // Shippo
	{"shpat_", 32, isHex},                              // Shopify
	{"shpca_", 32, isHex},                              // Shopify
	{"shppa_", 32, isHex},                              // Shopify
	{"shpss_", 32, isHex},                              // Shopify
	{"sk-", 20, isWord},                                // OpenAI, and many who copy it
	{"sk-ant-", 20, isWord},                            // Anthropic
	{"sk-proj-", 20, isWord},                           // OpenAI
	{"sk_", 16, isAlnum},                               // Stripe
	{"sk_live_", 16, isAlnum},                          // Stripe
	{"sk_test_", 16, isAlnum},                          // Stripe
	{"sl.", 120, isDotted},                             // Dropbox
	{"sntrys_", 40, isToken68},                         // Sentry
	{"sntryu_", 64, isHex},                             // Sentry
	{"sq0atp-", 22, isWord},                            // Square
	{"sq0csp-", 40, isWord},                            // Square
	{"sqa_", 40, isHex},                                // SonarQube
	{"sqp_", 40, isHex},                                // SonarQube
	{"squ_", 40, isHex},                                // SonarQube
	{"tfp_", 40, isWord},                               // Typeform
	{"tgp_v1_", 40, isWord},                            // Together AI
	{"tskey-", 24, isWord},                             // Tailscale
	{"tvly-", 32, isWord},                              // Tavily
	{"vcp_", 40, isAlnum},                              // Vercel
	{"wandb_v1_", 60, isWord},                          // Weights & Biases
	{"webhook.office.com/", 60, isWebhookPath},         // Teams webhook
	{"whsec_", 24, isBase64},                           // Stripe and Svix webhooks
	{"xai-", 60, isAlnum},                              // xAI
	{"xapp-", 20, isWord},                              // Slack
	{"xkeysib-", 64, isWord},                           // Brevo
	{"xoxa-", 10, isWord},                              // Slack
	{"xoxb-", 10, isWord},                              // Slack
	{"xoxc-", 10, isWord},                              // Slack
	{"xoxe-", 10, isWord},                              // Slack
	{"xoxp-", 10, isWord},                              // Slack
	{"xoxr-", 10, isWord},                              // Slack
	{"xoxs-", 10, isWord},                              // Slack
	{"xprv", 100, isAlnum},                             // BIP-32 extended private key
	{"ya29.", 20, isDotted},                            // Google OAuth access token
}

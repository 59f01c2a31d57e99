-- A ledger as format 1 has it. Every later release must open it, so it never changes.
PRAGMA journal_mode = WAL;
PRAGMA user_version = 1;
CREATE TABLE sent (
	hash TEXT PRIMARY KEY, chain TEXT NOT NULL, wallet TEXT NOT NULL, at INTEGER NOT NULL,
	state TEXT NOT NULL, digest TEXT NOT NULL, sequence INTEGER NOT NULL, last_block INTEGER NOT NULL,
	fee TEXT NOT NULL, spent TEXT NOT NULL, hold TEXT NOT NULL, raw BLOB);
CREATE INDEX sent_by_time ON sent (wallet, chain, at);
CREATE INDEX sent_pending ON sent (digest) WHERE state = 'pending';
CREATE TABLE held (
	id TEXT PRIMARY KEY, chain TEXT NOT NULL, wallet TEXT NOT NULL, digest TEXT NOT NULL,
	expires INTEGER NOT NULL, approved INTEGER NOT NULL, record TEXT NOT NULL);
INSERT INTO sent VALUES
	('A1', 'gitopia', 'gitopia1wallet', unixepoch() * 1000, 'landed', 'other', 7, 100, '0.0001 LORE', '5 LORE', '', NULL),
	('B2', 'gitopia', 'gitopia1wallet', unixepoch() * 1000, 'pending', 'digest', 8, 200, '0.0002 LORE', '0 LORE', '', CAST('raw' AS BLOB));
INSERT INTO held VALUES ('0123456789abcdef0123456789abcdef', 'gitopia', 'gitopia1wallet', 'held', 4102444800000, 0,
	'{"pending_id":"0123456789abcdef0123456789abcdef","chain_id":"gitopia","wallet":"gitopia1wallet","digest":"held","expires_at":"2100-01-01T00:00:00Z","origin":{"operation":"create_bounty","input":{"issue_iid":1},"directory":"/project","client":"","shell":false},"risks":["Put 5 LORE in escrow"],"messages":["Create bounty"],"fee":"0.0002 LORE","locked":false}');

process.env.SOLIDO_OFFLINE = '1';
delete process.env.SOLIDO_NATS_URL;
// Tests never touch a real installation's records or files.
for (const name of ['SOLIDO_DATABASE_URL', 'SOLIDO_FILES_URL', 'SOLIDO_MONITOR']) delete process.env[name];
process.env.AWS_EC2_METADATA_DISABLED = 'true';

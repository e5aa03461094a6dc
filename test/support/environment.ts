process.env.SOLIDO_OFFLINE = '1';
delete process.env.SOLIDO_NATS_URL;

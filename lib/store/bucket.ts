import { CreateBucketCommand, HeadBucketCommand, S3Client, type S3ServiceException } from '@aws-sdk/client-s3';
import { z } from 'zod';
import { Failure } from '../errors.ts';
import { causeOf, isNetworkFault, Outage } from '../outage.ts';

export interface Bucket {
  client: S3Client;
  name: string;
  /** Empty, or ending in a slash. */
  prefix: string;
  /** What an error of the client means for the user. Others are returned as they are. */
  explain(error: unknown): unknown;
}

const Options = z.strictObject({
  endpoint: z.url({ protocol: /^https?$/ }).optional(),
  region: z.string().min(1).optional(),
  create: z.stringbool().optional(),
});

const statusOf = (error: unknown) => (error as Partial<S3ServiceException>).$metadata?.httpStatusCode;

/** A missing bucket is not a missing object, though the answer to HEAD does not tell them apart. */
export const isAbsent = (error: unknown): boolean => ['NoSuchKey', 'NotFound'].includes((error as Error).name);

function isPassing(error: unknown): boolean {
  const status = statusOf(error) ?? 0;
  // A server that has restarted may have forgotten an upload in parts, which then begins again.
  const isCutShort = ['TimeoutError', 'RequestTimeout', 'NoSuchUpload'].includes((error as Error).name);
  return isNetworkFault(error) || isCutShort || [408, 429, 500, 502, 503, 504].includes(status);
}

function readAddress(address: string) {
  const url = URL.parse(address);
  const options = Options.safeParse(Object.fromEntries(url?.searchParams ?? [])).data;
  if (url?.protocol !== 's3:' || !url.hostname || url.port || url.username || url.password || !options)
    throw new Failure(
      'SOLIDO_FILES_URL must look like s3://BUCKET/PREFIX?endpoint=https://HOST:PORT&region=REGION&create=true, where all but the bucket may be left out.',
    );
  const endpoint = URL.parse(options.endpoint ?? '');
  if (endpoint?.username || endpoint?.password)
    throw new Failure(
      'The endpoint in SOLIDO_FILES_URL holds credentials. Take them out, and set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.',
    );
  const folders = decodeURIComponent(url.pathname).split('/').filter(Boolean);
  return { name: url.hostname, prefix: folders.map((folder) => `${folder}/`).join(''), ...options };
}

/** Checks that the bucket can be reached, and makes it if it is missing and the address says so. */
export async function openBucket(address: string, env: NodeJS.ProcessEnv): Promise<Bucket> {
  const { name, prefix, endpoint, region, create } = readAddress(address);
  const { AWS_ACCESS_KEY_ID: accessKeyId, AWS_SECRET_ACCESS_KEY: secretAccessKey } = env;
  if (!accessKeyId || !secretAccessKey)
    throw new Failure('SOLIDO_FILES_URL names a bucket. Set AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY for it.');
  const client = new S3Client({
    endpoint,
    forcePathStyle: Boolean(endpoint),
    region: region ?? (env.AWS_REGION || env.AWS_DEFAULT_REGION || 'us-east-1'),
    // With these two given, the client never turns to an instance's metadata service.
    credentials: { accessKeyId, secretAccessKey, sessionToken: env.AWS_SESSION_TOKEN || undefined },
    defaultsMode: 'standard',
    maxAttempts: 1,
    requestHandler: { connectionTimeout: 10_000, socketTimeout: 60_000 },
    // Not every S3-compatible server knows the newer checksums.
    requestChecksumCalculation: 'WHEN_REQUIRED',
    responseChecksumValidation: 'WHEN_REQUIRED',
  });

  const title = `The bucket "${name}"${endpoint ? ` at ${new URL(endpoint).host}` : ''}`;
  function explain(error: unknown): unknown {
    const status = statusOf(error);
    const cause = status ? `HTTP ${status}, ${(error as Error).name}` : causeOf(error);
    if (isPassing(error)) return new Outage(`${title} does not answer (${cause}). Check it, and SOLIDO_FILES_URL.`);
    if (!status) return error;
    return new Failure(
      `${title} refused a request (${cause}). Check SOLIDO_FILES_URL, AWS_ACCESS_KEY_ID and AWS_SECRET_ACCESS_KEY.`,
    );
  }

  try {
    await client.send(new HeadBucketCommand({ Bucket: name })).catch(async (error) => {
      if (statusOf(error) !== 404) throw error;
      if (!create) throw new Failure(`${title} does not exist. Make it, or add create=true to SOLIDO_FILES_URL.`);
      // Services that start together all try.
      await client
        .send(new CreateBucketCommand({ Bucket: name }))
        .catch((refusal) => client.send(new HeadBucketCommand({ Bucket: name })).catch(() => Promise.reject(refusal)));
    });
  } catch (error) {
    client.destroy();
    throw explain(error);
  }
  return { client, name, prefix, explain };
}

const DROPPED = 'the connection was closed early';
const OVERFLOW = 'its headers are too large';
const TRUST = 'To trust it, give the target "tls": { "ca": "FILE.pem" }, or set NODE_EXTRA_CA_CERTS';
const UNKNOWN_CA = `its certificate is from an unknown authority, or lacks its chain. ${TRUST}`;
const REASONS: Record<string, string> = {
  ECONNREFUSED: 'the connection was refused',
  ECONNRESET: DROPPED,
  EPIPE: DROPPED,
  ERR_HTTP2_STREAM_ERROR: DROPPED,
  ERR_HTTP2_SESSION_ERROR: DROPPED,
  ENOTFOUND: 'its host name does not resolve',
  EAI_AGAIN: 'its host name does not resolve',
  ERR_SOCKET_CONNECTION_TIMEOUT: 'it did not accept the connection',
  HPE_HEADER_OVERFLOW: OVERFLOW,
  ERR_HTTP2_ERROR: 'what it sent is not HTTP/2',
  ERR_SSL_TLSV1_ALERT_NO_APPLICATION_PROTOCOL: 'it does not offer the version of HTTP that the config asks for',
  ERR_SSL_WRONG_VERSION_NUMBER: 'what it sent is not TLS',
  ERR_SSL_TLSV13_ALERT_CERTIFICATE_REQUIRED: 'it asks for a client certificate',
  DEPTH_ZERO_SELF_SIGNED_CERT: `its certificate is self-signed. ${TRUST}`,
  SELF_SIGNED_CERT_IN_CHAIN: UNKNOWN_CA,
  UNABLE_TO_GET_ISSUER_CERT: UNKNOWN_CA,
  UNABLE_TO_GET_ISSUER_CERT_LOCALLY: UNKNOWN_CA,
  UNABLE_TO_VERIFY_LEAF_SIGNATURE: UNKNOWN_CA,
  CERT_HAS_EXPIRED: 'its certificate has expired',
  CERT_NOT_YET_VALID: 'its certificate is not valid yet. Check the clocks',
};

const codeOf = (error: Error): string => (error as NodeJS.ErrnoException).code ?? '';

export const isDropped = (error: Error): boolean => REASONS[codeOf(error)] === DROPPED;

const isMalformed = (error: Error): boolean => codeOf(error).startsWith('HPE_');

export const isOverflow = (error: Error): boolean => REASONS[codeOf(error)] === OVERFLOW;

export const overflowError = (): Error => Object.assign(new Error(OVERFLOW), { code: 'HPE_HEADER_OVERFLOW' });

export const isUnsendable = (error: Error): boolean => /^(?:ERR_INVALID_|ERR_UNESCAPED_)/.test(codeOf(error));

export const droppedError = (): Error => Object.assign(new Error(DROPPED), { code: 'ECONNRESET' });

export const connectTimeoutError = (): Error =>
  Object.assign(new Error('no connection'), { code: 'ERR_SOCKET_CONNECTION_TIMEOUT' });

/** Why a call failed, in words that do not depend on the client or the port. */
export function reasonOf(error: Error): string {
  if (isDropped(error)) return DROPPED;
  return REASONS[codeOf(error)] ?? (isMalformed(error) ? 'what it sent is not HTTP' : error.message || codeOf(error));
}

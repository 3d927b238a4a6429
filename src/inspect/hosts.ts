import ipaddr from 'ipaddr.js';
import { HOLE, setOf } from './value.ts';

type Zone = 'public' | 'private' | 'loopback' | 'metadata';

interface Address {
  /** Null if it cannot be resolved. */
  host: string | null;
  port: string;
  zone: Zone;
  /** It is written in a way that hides where it leads. */
  isDisguised: boolean;
}

const METADATA =
  setOf(`169.254.169.254 169.254.170.2 169.254.170.23 169.254.169.253 169.254.0.23 100.100.100.200 192.0.0.192
  168.63.129.16 fd00:ec2::254 fd00:ec2::23 fd20:ce::254 fe80::a9fe:a9fe metadata metadata.google.internal metadata.goog
  metadata.azure.com metadata.tencentyun.com metadata.platformequinix.com metadata.packet.net instance-data
  instance-data.ec2.internal`);
const LOOPBACK_NAME = /(?:^|\.)(?:localhost|localtest\.me|lvh\.me)$|^(?:ip6-localhost|localhost\.localdomain)$/;
const PRIVATE_NAME = /\.(?:internal|local|lan|corp|home|intranet|home\.arpa|svc)$|^kubernetes\.default$/;
/** Public DNS services that answer with the address that the name spells. */
const SPELLED_ADDRESS =
  /(?:^|[.-])(?:(\d{1,3}[.-]\d{1,3}[.-]\d{1,3}[.-]\d{1,3})|([\da-f]{8}))\.(?:nip\.io|sslip\.io|xip\.io|traefik\.me|1u\.ms)$/;
const PRIVATE_RANGES = setOf('private linkLocal carrierGradeNat uniqueLocal');
const SCHEME = /^[a-z][a-z\d+.-]{0,20}:[/\\]{2,}|^(?:https?|ftp):[/\\]*/i;
/** The interface in `[fe80::1%eth0]`, which URL refuses and curl takes. */
const IPV6_ZONE = /%(?:25)?\w{1,16}\]$/;
/** DNS allows 253 characters; the rest is for a user name and escapes. */
const LONGEST_AUTHORITY = 4096;

export function hasScheme(text: string): boolean {
  return SCHEME.test(text);
}

/** The addresses of a URL or a bare `user@host:port`: two if clients disagree on what a backslash in it means. */
export function addressesOf(target: string): Address[] {
  const rest = target
    .trim()
    .replace(/[\t\r\n]/g, '')
    .replace(SCHEME, '')
    .replace(/^\/\//, '');
  const authority = rest.slice(0, rest.search(/[/?#]|$/));
  const backslash = authority.indexOf('\\');
  const readings = backslash < 0 ? [authority] : [authority.slice(0, backslash), authority];
  return readings.map((reading) => addressOf(reading.slice(reading.lastIndexOf('@') + 1)));
}

function addressOf(written: string): Address {
  const isBareV6 = written[0] !== '[' && written.indexOf(':') !== written.lastIndexOf(':');
  const port = isBareV6 ? '' : (/:(\d{1,5})$/.exec(written)?.[1] ?? '');
  const name = isBareV6
    ? `[${written}]`
    : written.slice(0, written[0] === '[' ? written.indexOf(']') + 1 : written.search(/:|$/));
  const isReadable = !name.includes(HOLE) && name.length <= LONGEST_AUTHORITY;
  const url = isReadable ? URL.parse(`http://${name.replace(IPV6_ZONE, ']')}`) : null;
  if (!url) {
    // What follows a whole address is most likely the path.
    const zone = METADATA.has(name.split(HOLE, 1)[0]!) ? 'metadata' : 'public';
    return { host: null, port, zone, isDisguised: false };
  }
  const host = usualSpelling(url.hostname.replace(/^\[|\]$|\.$/g, ''));
  const spelled = SPELLED_ADDRESS.exec(host);
  const meant = spelled ? (spelled[1]?.replaceAll('-', '.') ?? `0x${spelled[2]}`) : host;
  const isDisguised = spelled !== null || (host !== name.toLowerCase() && `[${host}]` !== name);
  return {
    host,
    port,
    zone: zoneOf(spelled && ipaddr.isValid(meant) ? ipaddr.parse(meant).toString() : meant),
    isDisguised,
  };
}

/** An IPv6 address that only carries an IPv4 one is that address. */
function usualSpelling(host: string): string {
  if (!host.includes(':')) return host;
  const bytes = ipaddr.parse(host).toByteArray();
  if (host.startsWith('2002:')) return bytes.slice(2, 6).join('.');
  return /^(?:::(?:ffff:(?:0:)?)?|64:ff9b::)\w+:\w+$/.test(host) ? bytes.slice(12).join('.') : host;
}

function zoneOf(host: string): Zone {
  if (METADATA.has(host)) return 'metadata';
  if (/^[\d.]+$|:/.test(host) && ipaddr.isValid(host)) {
    const range = ipaddr.parse(host).range();
    if (range === 'loopback' || range === 'unspecified') return 'loopback';
    return PRIVATE_RANGES.has(range) ? 'private' : 'public';
  }
  if (LOOPBACK_NAME.test(host)) return 'loopback';
  return PRIVATE_NAME.test(host) ? 'private' : 'public';
}

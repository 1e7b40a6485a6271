package ingot.boot.dhcp;

import static java.nio.charset.StandardCharsets.US_ASCII;

import ingot.fleet.Ipv4;
import ingot.fleet.Mac;
import java.nio.ByteBuffer;
import java.util.Arrays;
import java.util.LinkedHashMap;
import java.util.List;
import java.util.Map;
import java.util.stream.IntStream;
import org.jspecify.annotations.Nullable;

/** A DHCP message on Ethernet (RFC 2131). Addresses are strings such as "192.0.2.1". */
public final class DhcpPacket {
    public static final String NO_ADDRESS = "0.0.0.0";

    public static final int DISCOVER = 1;
    public static final int OFFER = 2;
    public static final int REQUEST = 3;
    public static final int ACK = 5;
    public static final int NAK = 6;
    public static final int INFORM = 8;

    public static final int SUBNET_MASK = 1;
    public static final int ROUTER = 3;
    public static final int DNS = 6;
    public static final int HOST_NAME = 12;
    public static final int DOMAIN = 15;
    public static final int VENDOR_OPTIONS = 43;
    public static final int REQUESTED_ADDRESS = 50;
    public static final int LEASE_TIME = 51;
    public static final int MESSAGE_TYPE = 53;
    public static final int SERVER_ID = 54;
    public static final int VENDOR_CLASS = 60;
    public static final int CLIENT_ID = 61;
    public static final int USER_CLASS = 77;
    public static final int RELAY_INFORMATION = 82;
    public static final int ARCHITECTURE = 93;
    public static final int MACHINE_ID = 97;
    public static final int IPXE_FEATURES = 175;

    private static final int LINK_SELECTION = 5;
    private static final int PAD = 0;
    private static final int END = 255;
    private static final int MAX_OPTION = 255;
    private static final int COOKIE = 0x63825363;
    private static final int BROADCAST = 0x8000;
    /** The minimum size of a BOOTP message. Some relays and boot ROMs drop anything shorter. */
    private static final int MIN_SIZE = 300;

    private static final int XID_AT = 4;
    private static final int FLAGS_AT = 10;
    private static final int MAC_AT = 28;
    private static final int FILE_AT = 108;
    private static final int COOKIE_AT = 236;
    private static final int OPTIONS_AT = 240;

    /** The address fields of the header: ciaddr, yiaddr, siaddr and giaddr. */
    public enum Address {
        CLIENT(12),
        YOURS(16),
        NEXT_SERVER(20),
        RELAY(24);

        private final int offset;

        Address(int offset) {
            this.offset = offset;
        }
    }

    private final ByteBuffer header = ByteBuffer.allocate(OPTIONS_AT);
    private final Map<Integer, byte[]> options = new LinkedHashMap<>();

    private DhcpPacket() {}

    public DhcpPacket(int type, int xid, Mac mac) {
        boolean reply = type == OFFER || type == ACK || type == NAK;
        header.put(0, new byte[] {(byte) (reply ? 2 : 1), 1, 6})
                .putInt(XID_AT, xid)
                .put(MAC_AT, mac.bytes())
                .putInt(COOKIE_AT, COOKIE);
        option(MESSAGE_TYPE, new byte[] {(byte) type});
    }

    /** Returns the message, or null if it is malformed. */
    public static @Nullable DhcpPacket parse(byte[] bytes) {
        if (bytes.length < OPTIONS_AT || bytes[1] != 1 || bytes[2] != 6) return null;
        var packet = new DhcpPacket();
        packet.header.put(0, bytes, 0, OPTIONS_AT);
        if (packet.header.getInt(COOKIE_AT) != COOKIE) return null;
        int at = OPTIONS_AT;
        while (at < bytes.length) {
            int code = bytes[at++] & 0xff;
            if (code == END) break;
            if (code == PAD) continue;
            if (at == bytes.length) return null;
            int length = bytes[at++] & 0xff;
            if (at + length > bytes.length) return null;
            // An option that appears twice is one long option (RFC 3396).
            byte[] start = packet.option(code);
            packet.option(
                    code,
                    ByteBuffer.allocate(start.length + length)
                            .put(start)
                            .put(bytes, at, length)
                            .array());
            at += length;
        }
        return packet.option(MESSAGE_TYPE).length == 1 ? packet : null;
    }

    public byte[] bytes() {
        int room = options.values().stream().mapToInt(value -> 3 * value.length).sum();
        ByteBuffer out = ByteBuffer.allocate(MIN_SIZE + room).put(header.array());
        options.forEach((code, value) -> {
            for (int at = 0; at < value.length; at += MAX_OPTION) {
                int length = Math.min(MAX_OPTION, value.length - at);
                out.put(code.byteValue()).put((byte) length).put(value, at, length);
            }
        });
        out.put((byte) END);
        return Arrays.copyOf(out.array(), Math.max(MIN_SIZE, out.position()));
    }

    /** Returns the beginning of a reply to this request, for the caller to fill in. */
    DhcpPacket reply(int type, String server) {
        return new DhcpPacket(type, xid(), mac())
                .broadcast(broadcast())
                .address(Address.RELAY, address(Address.RELAY))
                .addresses(SERVER_ID, List.of(server));
    }

    /**
     * Copies the options that a reply must repeat from its request. Call this last, because relays look for their
     * option at the end (RFC 3046).
     */
    DhcpPacket echo(DhcpPacket request) {
        for (int code : new int[] {CLIENT_ID, MACHINE_ID, RELAY_INFORMATION}) option(code, request.option(code));
        return this;
    }

    /**
     * Returns an address on the client's network, or null if no relay forwarded this message. The address is the link
     * that the relay names (RFC 3527), or else the relay's own.
     */
    @Nullable
    String relayedFrom() {
        if (!has(Address.RELAY)) return null;
        byte[] parts = option(RELAY_INFORMATION);
        for (int at = 0; at + 6 <= parts.length; at += 2 + (parts[at + 1] & 0xff)) {
            if (parts[at] == LINK_SELECTION && parts[at + 1] == 4) return dotted(parts, at + 2);
        }
        return address(Address.RELAY);
    }

    public boolean fromClient() {
        return header.get(0) == 1;
    }

    public int type() {
        return option(MESSAGE_TYPE)[0];
    }

    public int xid() {
        return header.getInt(XID_AT);
    }

    public Mac mac() {
        return Mac.of(Arrays.copyOfRange(header.array(), MAC_AT, MAC_AT + 6));
    }

    public boolean broadcast() {
        return (header.getShort(FLAGS_AT) & BROADCAST) != 0;
    }

    public DhcpPacket broadcast(boolean wanted) {
        header.putShort(FLAGS_AT, (short) (wanted ? BROADCAST : 0));
        return this;
    }

    public boolean has(Address field) {
        return header.getInt(field.offset) != 0;
    }

    public String address(Address field) {
        return dotted(header.array(), field.offset);
    }

    public DhcpPacket address(Address field, String address) {
        header.putInt(field.offset, (int) Ipv4.number(address));
        return this;
    }

    /** Returns the name of the boot file, or an empty string if there is none. */
    public String bootFile() {
        return new String(header.array(), FILE_AT, COOKIE_AT - FILE_AT, US_ASCII).split("\0", 2)[0];
    }

    public DhcpPacket bootFile(String name) {
        header.put(FILE_AT, Arrays.copyOf(name.getBytes(US_ASCII), COOKIE_AT - FILE_AT));
        return this;
    }

    /** Returns the option's value, or an empty array if the option is missing. */
    public byte[] option(int code) {
        return options.getOrDefault(code, new byte[0]);
    }

    /** Sets an option. An option with an empty value is not sent. */
    public DhcpPacket option(int code, byte[] value) {
        options.put(code, value);
        return this;
    }

    public String text(int code) {
        return new String(option(code), US_ASCII);
    }

    public DhcpPacket text(int code, String value) {
        return option(code, value.getBytes(US_ASCII));
    }

    public List<String> addresses(int code) {
        byte[] value = option(code);
        return IntStream.range(0, value.length / 4)
                .mapToObj(i -> dotted(value, 4 * i))
                .toList();
    }

    public DhcpPacket addresses(int code, List<String> addresses) {
        ByteBuffer value = ByteBuffer.allocate(4 * addresses.size());
        addresses.forEach(address -> value.putInt((int) Ipv4.number(address)));
        return option(code, value.array());
    }

    DhcpPacket number(int code, int value) {
        return option(code, ByteBuffer.allocate(4).putInt(value).array());
    }

    private static String dotted(byte[] bytes, int at) {
        return Ipv4.text(Integer.toUnsignedLong(ByteBuffer.wrap(bytes).getInt(at)));
    }
}

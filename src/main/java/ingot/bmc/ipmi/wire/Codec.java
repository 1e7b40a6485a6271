package ingot.bmc.ipmi.wire;

import io.vertx.core.buffer.Buffer;
import java.util.Optional;

/** Turns payloads into datagrams and back. */
public interface Codec {
    /** The codec for use outside a session, which neither signs nor encrypts. */
    Codec PLAIN = new Codec() {
        @Override
        public Buffer encode(int type, Buffer payload) {
            return new Packet(type, 0, 0, payload).encode();
        }

        @Override
        public Optional<Packet> decode(Buffer datagram) {
            return Packet.parse(datagram);
        }
    };

    Buffer encode(int type, Buffer payload);

    /** Returns the packet in the datagram, or empty if the datagram must be dropped. */
    Optional<Packet> decode(Buffer datagram);
}

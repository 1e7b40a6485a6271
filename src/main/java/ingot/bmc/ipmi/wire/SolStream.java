package ingot.bmc.ipmi.wire;

import io.vertx.core.Vertx;
import io.vertx.core.buffer.Buffer;
import java.util.function.Consumer;
import org.jspecify.annotations.Nullable;

/**
 * Runs either end of a serial-over-LAN stream, which delivers each character once and in order. One packet is in flight
 * at a time, and is repeated until it is acknowledged. Use a stream on one Vert.x context only.
 */
public final class SolStream {
    public static final int HEADER = 4;
    /** A packet carries at most this many characters, because an acknowledgement counts them in one byte. */
    public static final int MAX_CHARACTERS = 255;
    /** A serial line has no back pressure, so characters are dropped while this many are waiting to be sent. */
    private static final int MAX_WAITING = 1 << 20;

    private static final int LAST_NUMBER = 15;
    private static final int NACK = 0x40;
    private static final int DEACTIVATING = 0x10;

    private final Vertx vertx;
    private final long repeatMillis;
    private final int packetCharacters;
    private final Consumer<Buffer> transmit;
    private final Consumer<byte[]> deliver;

    private Buffer waiting = Buffer.buffer();
    private int sendNumber = 1;
    private int inFlight;
    private long timer = -1;
    private boolean stopped;

    private @Nullable Integer newestPacket;
    private int receivedNumber;
    private int receivedCharacters;

    public SolStream(
            Vertx vertx, long repeatMillis, int packetCharacters, Consumer<Buffer> transmit, Consumer<byte[]> deliver) {
        this.vertx = vertx;
        this.repeatMillis = repeatMillis;
        this.packetCharacters = Math.min(packetCharacters, MAX_CHARACTERS);
        this.transmit = transmit;
        this.deliver = deliver;
    }

    public static Buffer emptyPacketBeforeTheFirst() {
        return Bytes.of(LAST_NUMBER, 0, 0, 0);
    }

    /** Returns the payload that a BMC sends when it ends the console. */
    public static Buffer deactivation() {
        return Bytes.of(0, 0, 0, DEACTIVATING);
    }

    public static boolean isDeactivation(Buffer fromBmc) {
        return fromBmc.length() >= HEADER && (fromBmc.getByte(3) & DEACTIVATING) != 0;
    }

    public void write(Buffer characters) {
        if (stopped) return;
        waiting.appendBuffer(characters, 0, Math.min(characters.length(), MAX_WAITING - waiting.length()));
        if (timer < 0) send();
    }

    public void receive(Packet packet) {
        Buffer payload = packet.payload();
        // Packet numbers wrap after 15, so a packet that was overtaken would be mistaken for a new one.
        boolean overtaken = newestPacket != null && packet.sequence() - newestPacket < 0;
        if (stopped || overtaken || payload.length() < HEADER) return;
        newestPacket = packet.sequence();
        if (inFlight > 0 && (payload.getByte(1) & 0xf) == sendNumber) {
            acknowledged(Math.min(payload.getUnsignedByte(2), inFlight), (payload.getByte(3) & NACK) != 0);
        }
        int number = payload.getByte(0) & 0xf;
        if (number != 0) take(number, payload.getBuffer(HEADER, Math.min(payload.length(), HEADER + MAX_CHARACTERS)));
    }

    public void stop() {
        stopped = true;
        vertx.cancelTimer(timer);
    }

    private void take(int number, Buffer characters) {
        // A BMC may add characters to a packet when it repeats it.
        int known = number == receivedNumber ? receivedCharacters : 0;
        receivedNumber = number;
        receivedCharacters = Math.max(known, characters.length());
        transmit.accept(Bytes.of(0, number, receivedCharacters, 0));
        if (characters.length() > known) deliver.accept(characters.getBytes(known, characters.length()));
    }

    private void acknowledged(int accepted, boolean refused) {
        waiting = Bytes.from(waiting, accepted);
        inFlight = 0;
        sendNumber = sendNumber % LAST_NUMBER + 1;
        // If the peer is full, the next packet waits until the timer fires.
        if (refused || accepted == 0) return;
        vertx.cancelTimer(timer);
        send();
    }

    private void send() {
        timer = -1;
        if (inFlight == 0) inFlight = Math.min(waiting.length(), packetCharacters);
        if (inFlight == 0) return;
        timer = vertx.setTimer(repeatMillis, id -> send());
        transmit.accept(Bytes.of(sendNumber, 0, 0, 0).appendBuffer(waiting, 0, inFlight));
    }
}

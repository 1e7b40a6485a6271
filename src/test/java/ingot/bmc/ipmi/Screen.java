package ingot.bmc.ipmi;

import static java.nio.charset.StandardCharsets.ISO_8859_1;
import static org.junit.jupiter.api.Assertions.assertEquals;

import ingot.bmc.SerialConsole;
import ingot.simulator.ipmi.Bench;
import java.util.function.Consumer;
import java.util.stream.Collectors;
import java.util.stream.IntStream;

/** Collects a console's output. */
final class Screen implements Consumer<byte[]> {
    private volatile String text = "";

    @Override
    public synchronized void accept(byte[] output) {
        text += new String(output, ISO_8859_1);
    }

    /** Types the text, and expects the machine to echo exactly that. */
    void assertEchoes(SerialConsole console, String typed) {
        int before = text.length();
        console.send(typed.getBytes(ISO_8859_1));
        Bench.until(() -> text.length() >= before + typed.length());
        assertEquals(typed, text.substring(before));
    }

    static String numbers(int count) {
        return IntStream.range(0, count).mapToObj(Integer::toString).collect(Collectors.joining(" "));
    }
}

package ingot.daemon;

import static java.nio.charset.StandardCharsets.UTF_8;
import static org.junit.jupiter.api.Assertions.assertEquals;
import static org.junit.jupiter.params.provider.Arguments.arguments;

import java.util.stream.Stream;
import org.junit.jupiter.params.ParameterizedTest;
import org.junit.jupiter.params.provider.Arguments;
import org.junit.jupiter.params.provider.MethodSource;

class ConsoleTextTest {
    static Stream<Arguments> outputs() {
        return Stream.of(
                arguments("colours", "[\033[0;32m OK \033[0m] d\u00e9j\u00e0\r\n\r\n", "[ OK ] d\u00e9j\u00e0\n\n"),
                arguments("a firmware's screen", "\033[2J\033[1;1HSetup\033[2;1HBoot\033(B", "Setup\nBoot"),
                arguments("a progress bar", "1%\r2%\r\r\n", "1%\n2%\n"),
                arguments("titles", "\033]0;one\007a\033]0;two\033\\b", "ab"),
                arguments("a sequence that never ends", "\033Pnoise\nlogin:", "\nlogin:"),
                arguments("other controls", "a\007\b\u009b\u202e\tb", "a\tb"));
    }

    @ParameterizedTest(name = "{0}")
    @MethodSource("outputs")
    void leavesTextHoweverItIsCut(String what, String output, String expected) {
        byte[] bytes = output.getBytes(UTF_8);
        assertEquals(expected, new ConsoleText().strip(bytes));
        var filter = new ConsoleText();
        var text = new StringBuilder();
        for (byte each : bytes) text.append(filter.strip(new byte[] {each}));
        assertEquals(expected, text.toString());
    }
}

package io.berth.karaf.itest;

import static org.assertj.core.api.Assertions.assertThat;
import static org.awaitility.Awaitility.await;

import java.io.ByteArrayOutputStream;
import java.io.IOException;
import java.net.InetAddress;
import java.net.InetSocketAddress;
import java.nio.charset.StandardCharsets;
import java.time.Duration;
import java.util.Set;
import org.apache.sshd.client.SshClient;
import org.apache.sshd.client.channel.ChannelExec;
import org.apache.sshd.client.channel.ChannelShell;
import org.apache.sshd.client.channel.ClientChannelEvent;
import org.apache.sshd.client.config.hosts.HostConfigEntryResolver;
import org.apache.sshd.client.keyverifier.AcceptAllServerKeyVerifier;
import org.apache.sshd.client.session.ClientSession;
import org.apache.sshd.common.keyprovider.KeyIdentityProvider;

/** Karaf's shell over SSH. Karaf hangs up after each command, so each has its own connection. */
final class Console implements AutoCloseable {
    static final Duration LIMIT = Duration.ofSeconds(60);

    private final SshClient client = SshClient.setUpDefaultClient();
    private final String user;
    private final String password;
    private final int port;

    Console(String user, String password, int port) {
        this.user = user;
        this.password = password;
        this.port = port;
        // Nothing of the developer's own ~/.ssh is read.
        client.setHostConfigEntryResolver(HostConfigEntryResolver.EMPTY);
        client.setKeyIdentityProvider(KeyIdentityProvider.EMPTY_KEYS_PROVIDER);
        client.setServerKeyVerifier(AcceptAllServerKeyVerifier.INSTANCE);
        client.start();
    }

    /** Runs a command, and returns all that it printed, without colours. */
    String run(String command) throws IOException {
        ByteArrayOutputStream output = new ByteArrayOutputStream();
        try (ClientSession session = connect();
                ChannelExec channel = session.createExecChannel(command + "\n")) {
            channel.setOut(output);
            channel.setErr(output);
            channel.open().verify(LIMIT);
            assertThat(channel.waitFor(Set.of(ClientChannelEvent.CLOSED), LIMIT))
                    .as("%s, which printed: %s", command, output)
                    .contains(ClientChannelEvent.CLOSED);
        }
        return plain(output);
    }

    /** Repeats a command until it prints a text. */
    void awaitOutput(String command, String text) {
        await().atMost(LIMIT)
                .pollInSameThread()
                .untilAsserted(() -> assertThat(run(command)).contains(text));
    }

    /** Presses keys at an interactive prompt, and waits for a text on the screen. */
    void typeAndAwait(String keys, String text) throws IOException {
        ByteArrayOutputStream screen = new ByteArrayOutputStream();
        try (ClientSession session = connect();
                ChannelShell channel = session.createShellChannel()) {
            channel.setPtyType("xterm");
            channel.setOut(screen);
            channel.setErr(screen);
            channel.open().verify(LIMIT);
            await().atMost(LIMIT).untilAsserted(() -> assertThat(plain(screen)).contains("@root()>"));
            channel.getInvertedIn().write(keys.getBytes(StandardCharsets.UTF_8));
            channel.getInvertedIn().flush();
            await().atMost(LIMIT).untilAsserted(() -> assertThat(plain(screen)).contains(text));
        }
    }

    @Override
    public void close() {
        client.stop();
    }

    private ClientSession connect() throws IOException {
        ClientSession session = client.connect(user, new InetSocketAddress(InetAddress.getLoopbackAddress(), port))
                .verify(LIMIT)
                .getSession();
        session.addPasswordIdentity(password);
        session.auth().verify(LIMIT);
        return session;
    }

    private static String plain(ByteArrayOutputStream output) {
        return output.toString(StandardCharsets.UTF_8).replaceAll("\\e\\[[0-9;?]*[A-Za-z]|\\r", "");
    }
}

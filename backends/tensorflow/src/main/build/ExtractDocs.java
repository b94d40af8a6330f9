import java.io.IOException;
import java.io.StringWriter;
import java.nio.file.FileSystem;
import java.nio.file.FileSystems;
import java.nio.file.Files;
import java.nio.file.Path;
import java.util.Locale;
import java.util.Properties;
import java.util.regex.Matcher;
import java.util.regex.Pattern;
import java.util.stream.Stream;

/**
 * Writes the properties that {@code Manual} reads. TensorFlow's library holds the documentation of few ops, and the one
 * artifact in Maven that holds the rest is the generated source of its Java API. Run as: SOURCES_JAR OUTPUT_FILE.
 */
public final class ExtractDocs {
    private static final String COMMENT = "/\\*\\*((?:[^*]++|\\*(?!/))*+)\\*/\\s*";
    private static final Pattern NAME = Pattern.compile("String OP_NAME = \"(\\w+)\"");
    private static final Pattern OP = Pattern.compile(COMMENT + "@OpMetadata");

    /** An input or an attribute is a field, and an output a getter. */
    private static final Pattern PART =
            Pattern.compile(COMMENT + "public (?:final [^;(]+ (\\w+);|(?:List<)?Output<[^(]+ (\\w+)\\(\\))");

    private static final Pattern FILLER = Pattern.compile("The \\w+ (operation|input|attribute)|");

    public static void main(String[] arguments) throws IOException {
        Properties docs = new Properties();
        try (FileSystem jar = FileSystems.newFileSystem(Path.of(arguments[0]));
                Stream<Path> files = Files.walk(jar.getPath("org/tensorflow/op"))) {
            for (Path file : files.filter(Files::isRegularFile).sorted().toList()) {
                extract(Files.readString(file), docs);
            }
        }
        if (docs.isEmpty()) {
            throw new IOException(arguments[0] + " documents no op");
        }
        StringWriter text = new StringWriter();
        docs.store(text, null);
        // Without the date, and in order, the file is the same in every build.
        Stream<String> lines = text.toString().lines().skip(1).sorted();
        Path output = Path.of(arguments[1]);
        Files.createDirectories(output.getParent());
        Files.writeString(output, String.join("\n", lines.toList()));
    }

    private static void extract(String source, Properties docs) {
        Matcher name = NAME.matcher(source);
        Matcher op = OP.matcher(source);
        if (!name.find() || !op.find()) {
            return;
        }
        // The summary is the first line, which Javadoc does not set apart.
        put(docs, name.group(1), markdown(op.group(1)).replaceFirst("^([^\n]*\\.)\n(?!\n)", "$1\n\n"));
        PART.matcher(source).results().forEach(part -> {
            String javaName = part.group(2) != null ? part.group(2) : part.group(3);
            put(docs, name.group(1) + "." + javaName.toLowerCase(Locale.ROOT), markdown(part.group(1)));
        });
    }

    private static void put(Properties docs, String key, String doc) {
        if (!FILLER.matcher(doc).matches()) {
            docs.setProperty(key, doc);
        }
    }

    private static String markdown(String comment) {
        return comment.replaceAll("(?m)^ *\\* ?", "")
                .replaceAll("(?ms)^@(param|return|deprecated)\\b.*", "")
                .replaceFirst("^\\s*Gets \\w+\\.", "")
                .replaceAll("\\{@code ((?:[^{}]++|\\{[^{}]*+})*+)}|<code>(.*?)</code>", "`$1$2`")
                .replaceAll("\\{@literal ([^}]*)}", "$1")
                .replaceAll("\\s*<pre>\n?", "\n\n```\n")
                .replaceAll("\\s*</pre>\\s*", "\n```\n\n")
                .replaceAll("\\s*<li>\\s*(<p>)?", "\n- ")
                .replaceAll("\\s*</?(p|ul|ol|blockquote)>\\s*", "\n\n")
                .replaceAll("</?em>", "*")
                .replaceAll("</?strong>", "**")
                .replaceAll("<a href=\"([^\"]*)\">(.*?)</a>", "[$2]($1)")
                .replaceAll("</li>|</?(br|hr|div|img)\\b[^>]*>", "")
                .replace("&lt;", "<")
                .replace("&gt;", ">")
                .replace("&quot;", "\"")
                .replace("&#64;", "@")
                .replace("&#47;", "/")
                .replace("&amp;", "&")
                .replaceAll("\n{3,}", "\n\n")
                .strip();
    }
}

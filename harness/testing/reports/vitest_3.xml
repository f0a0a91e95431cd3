<?xml version="1.0" encoding="UTF-8" ?>
<testsuites name="vitest tests" tests="13" failures="5" errors="0" time="0.019166247">
    <testsuite name="a.test.js" timestamp="2026-12-26T07:27:51.944Z" hostname="vm" tests="12" failures="4" errors="0" skipped="3" time="0.019166247">
        <testcase classname="a.test.js" name="cart &gt; works" time="0.001764791">
        </testcase>
        <testcase classname="a.test.js" name="cart &gt; empty &gt; works" time="0.000425238">
        </testcase>
        <testcase classname="a.test.js" name="cart &gt; skips" time="0">
            <skipped/>
        </testcase>
        <testcase classname="a.test.js" name="cart &gt; is planned" time="0">
            <skipped/>
        </testcase>
        <testcase classname="a.test.js" name="tax &gt; works" time="0.008362601">
            <failure message="no" type="Error">
Error: no
            </failure>
        </testcase>
        <testcase classname="a.test.js" name="tax &gt; empty &gt; works" time="0.001379852">
            <failure message="no" type="Error">
Error: no
            </failure>
        </testcase>
        <testcase classname="a.test.js" name="hook &gt; inner" time="0">
            <skipped/>
        </testcase>
        <testcase classname="a.test.js" name="late hook &gt; inner" time="0.000232005">
        </testcase>
        <testcase classname="a.test.js" name="a &lt; b &amp; &quot;c&quot; # d" time="0.000190036">
        </testcase>
        <testcase classname="a.test.js" name="alone" time="0.000124465">
        </testcase>
        <testcase classname="a.test.js" name="hook" time="0.001112666">
            <failure message="no" type="Error">
Error: no
            </failure>
        </testcase>
        <testcase classname="a.test.js" name="late hook" time="0.000849484">
            <failure message="no" type="Error">
Error: no
            </failure>
        </testcase>
    </testsuite>
    <testsuite name="broken.test.js" timestamp="2026-12-26T07:27:52.020Z" hostname="vm" tests="1" failures="1" errors="0" skipped="0" time="0">
        <testcase classname="broken.test.js" name="broken.test.js" time="0">
            <failure message="Cannot find module &apos;./missing.js&apos;
Require stack:
- /workspace/broken.test.js" type="Error">
Error: Cannot find module &apos;./missing.js&apos;
Require stack:
- /workspace/broken.test.js

⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯⎯
Serialized Error: { code: &apos;MODULE_NOT_FOUND&apos;, requireStack: [ &apos;/workspace/broken.test.js&apos; ] }
            </failure>
        </testcase>
    </testsuite>
</testsuites>

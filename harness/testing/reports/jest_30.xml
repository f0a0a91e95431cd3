<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="9" failures="3" errors="0" time="1.326">
  <testsuite name="cart" errors="0" failures="3" skipped="1" timestamp="2026-12-26T07:27:46" time="0.816" tests="9">
    <testcase classname="cart works" name="cart works" time="0.003">
    </testcase>
    <testcase classname="cart empty works" name="cart empty works" time="0.001">
    </testcase>
    <testcase classname="cart skips" name="cart skips" time="0">
      <skipped/>
    </testcase>
    <testcase classname="cart is planned" name="cart is planned" time="0">
    </testcase>
    <testcase classname="tax works" name="tax works" time="0.001">
      <failure>Error: no</failure>
    </testcase>
    <testcase classname="tax empty works" name="tax empty works" time="0.006">
      <failure>Error: no</failure>
    </testcase>
    <testcase classname="hook inner" name="hook inner" time="0">
      <failure>Error: no</failure>
    </testcase>
    <testcase classname="late hook inner" name="late hook inner" time="0.01">
    </testcase>
    <testcase classname=" a &lt; b &amp; &quot;c&quot; # d" name=" a &lt; b &amp; &quot;c&quot; # d" time="0.007">
    </testcase>
    <testcase classname=" alone" name=" alone" time="0.003">
    </testcase>
    <testcase classname=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." name=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." time="0">
      <failure>{&quot;message&quot;:&quot;&quot;,&quot;stack&quot;:&quot;Error: no&quot;}</failure>
    </testcase>
  </testsuite>
</testsuites>
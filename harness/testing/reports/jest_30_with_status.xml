<?xml version="1.0" encoding="UTF-8"?>
<testsuites name="jest tests" tests="17" failures="3" errors="0" time="0.556">
  <testsuite name="cart" errors="0" failures="3" skipped="1" timestamp="2026-12-26T07:36:22" time="0.278" tests="17">
    <testcase classname="cart works" name="cart works" time="0.003">
      <properties>
        <property name="jest-status" value="passed"/>
      </properties>
    </testcase>
    <testcase classname="cart empty works" name="cart empty works" time="0">
      <properties>
        <property name="jest-status" value="passed"/>
      </properties>
    </testcase>
    <testcase classname="cart skips" name="cart skips" time="0">
      <skipped/>
      <properties>
        <property name="jest-status" value="pending"/>
      </properties>
    </testcase>
    <testcase classname="cart is planned" name="cart is planned" time="0">
      <properties>
        <property name="jest-status" value="todo"/>
      </properties>
    </testcase>
    <testcase classname="tax works" name="tax works" time="0">
      <failure>Error: no</failure>
      <properties>
        <property name="jest-status" value="failed"/>
      </properties>
    </testcase>
    <testcase classname="tax empty works" name="tax empty works" time="0.001">
      <failure>Error: no</failure>
      <properties>
        <property name="jest-status" value="failed"/>
      </properties>
    </testcase>
    <testcase classname="hook inner" name="hook inner" time="0.002">
      <failure>Error: no</failure>
      <properties>
        <property name="jest-status" value="failed"/>
      </properties>
    </testcase>
    <testcase classname="late hook inner" name="late hook inner" time="0.005">
      <properties>
        <property name="jest-status" value="passed"/>
      </properties>
    </testcase>
    <testcase classname=" a &lt; b &amp; &quot;c&quot; # d" name=" a &lt; b &amp; &quot;c&quot; # d" time="0.005">
      <properties>
        <property name="jest-status" value="passed"/>
      </properties>
    </testcase>
    <testcase classname=" alone" name=" alone" time="0.001">
      <properties>
        <property name="jest-status" value="passed"/>
      </properties>
    </testcase>
    <testcase classname=" warm 0" name=" warm 0" time="0.004">
      <properties>
        <property name="jest-status" value="passed"/>
      </properties>
    </testcase>
    <testcase classname=" warm 1" name=" warm 1" time="0.001">
      <properties>
        <property name="jest-status" value="passed"/>
      </properties>
    </testcase>
    <testcase classname=" warm 2" name=" warm 2" time="0.001">
      <properties>
        <property name="jest-status" value="passed"/>
      </properties>
    </testcase>
    <testcase classname=" warm 3" name=" warm 3" time="0">
      <properties>
        <property name="jest-status" value="passed"/>
      </properties>
    </testcase>
    <testcase classname=" warm 4" name=" warm 4" time="0">
      <properties>
        <property name="jest-status" value="passed"/>
      </properties>
    </testcase>
    <testcase classname=" warm 5" name=" warm 5" time="0.009">
      <properties>
        <property name="jest-status" value="passed"/>
      </properties>
    </testcase>
    <testcase classname=" warm 6" name=" warm 6" time="0">
      <properties>
        <property name="jest-status" value="passed"/>
      </properties>
    </testcase>
    <testcase classname=" quick" name=" quick" time="0">
      <properties>
        <property name="jest-status" value="passed"/>
      </properties>
    </testcase>
    <testcase classname=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." name=" Test execution failure: could be caused by test hooks like &apos;afterAll&apos;." time="0">
      <failure>{&quot;message&quot;:&quot;&quot;,&quot;stack&quot;:&quot;Error: no&quot;}</failure>
      <properties>
        <property name="jest-status" value="failed"/>
      </properties>
    </testcase>
  </testsuite>
</testsuites>
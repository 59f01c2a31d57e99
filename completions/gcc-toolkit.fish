# For fish's conf.d. This one release, which Debian 12 has, does not pass
# "git NAME" on to the completion of git-NAME.
if test $version = 3.6.0
    complete --command git --no-files --condition '__fish_git_using_command gcc' --arguments '(__fish_git_complete_custom_command gcc)'
    complete --command git --no-files --condition '__fish_git_using_command gitopia' --arguments '(__fish_git_complete_custom_command gitopia)'
end
